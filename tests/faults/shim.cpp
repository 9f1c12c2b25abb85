#include "faults/shim.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "runtime/base/text.hpp"

namespace clrt::test::shim {
namespace {

void* driver_function(const char* name) {
  static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  return dlsym(loader, name);
}

#define REAL(name) reinterpret_cast<decltype(&(name))>(driver_function(#name))

struct {
  Disguise disguise;
  std::optional<Fault> fault;
  std::size_t calls = 0;
  std::string victim;
  std::uint64_t refused_releases = 0;
  std::size_t dangling_uses = 0;
  std::map<const void*, std::size_t> references;
  std::vector<cl_event> transfers;
  std::set<cl_command_queue> queues;

  std::map<cl_device_id, cl_context> contexts;
  std::map<std::pair<cl_context, std::string>, cl_program> programs;
  std::set<cl_program> built;
} state;

/// One call on its way to the driver.
template <class Function>
struct Call {
  const char* name;
  Function* real;
  bool needs_memory = false;
};

template <class T, class... Options>
constexpr bool is_among = (std::is_same_v<T, Options> || ...);

/// The status that the call is to fail with, or CL_SUCCESS.
template <class Function, class... Arguments>
cl_int verdict(const Call<Function>& call, Arguments... arguments) {
  const auto check = []<class T>([[maybe_unused]] T object) {
    if constexpr (is_among<T, cl_context, cl_command_queue, cl_mem, cl_event, cl_program,
                           cl_kernel>) {
      if (!state.references.contains(object)) ++state.dangling_uses;
    }
    if constexpr (std::is_same_v<T, cl_command_queue>) state.queues.insert(object);
  };
  (check(arguments), ...);

  const std::optional<Fault>& fault = state.fault;
  if (!fault || (fault->needing_memory && !call.needs_memory)) return CL_SUCCESS;
  if (!fault->function.empty() && fault->function != call.name) return CL_SUCCESS;
  const std::size_t number = state.calls++;
  if (number < fault->call || number - fault->call >= fault->times) return CL_SUCCESS;
  if (number == fault->call) state.victim = call.name;
  if (fault->times == Fault::for_ever) {  // a lost device touches host memory no more
    for (cl_command_queue queue : state.queues) REAL(clFinish)(queue);
  }
  return fault->status;
}

/// Notes the event that a command has put out.
template <class... Arguments>
void note_event(Arguments... arguments) {
  const auto note = []<class T>([[maybe_unused]] T output) {
    if constexpr (std::is_same_v<T, cl_event*>) {
      if (output != nullptr) ++state.references[*output];
    }
  };
  (note(arguments), ...);
}

// What the shim does with each kind of function.

template <class Function, class... Arguments>
auto pass(const Call<Function>& call, Arguments... arguments) {
  using Result = decltype(call.real(arguments...));
  const cl_int status = verdict(call, arguments...);
  if (status == CL_SUCCESS) {
    const Result result = call.real(arguments...);
    note_event(arguments...);
    return result;
  }
  if constexpr (std::is_same_v<Result, cl_int>) {
    return status;
  } else {
    *std::get<sizeof...(arguments) - 1>(std::tuple{arguments...}) = status;
    return Result{};
  }
}

template <class Function, class... Arguments>
auto never_fail(const Call<Function>& call, Arguments... arguments) {
  return call.real(arguments...);
}

template <class Function, class... Arguments>
auto create(const Call<Function>& call, Arguments... arguments) {
  auto* object = pass(call, arguments...);
  if (object != nullptr) ++state.references[object];
  return object;
}

template <class Function, class... Arguments>
cl_mem allocate(const Call<Function>& call, Arguments... arguments) {
  return create(Call<Function>{call.name, call.real, true}, arguments...);
}

template <class Function, class... Arguments>
auto use_memory(const Call<Function>& call, Arguments... arguments) {
  return pass(Call<Function>{call.name, call.real, true}, arguments...);
}

template <class Function, class... Arguments>
cl_int transfer(const Call<Function>& call, Arguments... arguments) {
  const cl_int status = use_memory(call, arguments...);
  cl_event* event = std::get<cl_event*>(std::tuple{arguments...});
  if (status == CL_SUCCESS && event != nullptr) {
    REAL(clRetainEvent)(state.transfers.emplace_back(*event));
  }
  return status;
}

template <class Function, class Object>
cl_int retain(const Call<Function>& call, Object object) {
  const cl_int status = pass(call, object);
  if (status == CL_SUCCESS) ++state.references[object];
  return status;
}

template <class Function, class... Arguments>
cl_int unmap(const Call<Function>& call, Arguments... arguments) {
  const cl_int status = verdict(call, arguments...);
  if (status == CL_SUCCESS) return call.real(arguments...);
  ++state.refused_releases;
  call.real(arguments...);
  return status;
}

template <class Function, class Object>
cl_int release(const Call<Function>& call, Object object) {
  const cl_int status = unmap(call, object);
  if (state.references[object]-- > 1) return status;
  state.references.erase(object);
  if constexpr (std::is_same_v<Object, cl_command_queue>) state.queues.erase(object);
  return status;
}

/// Hands out another reference to `kept`, which the first such call makes.
template <class Object, class Function, class... Arguments>
Object create_once(Object& kept, cl_int (*add_reference)(Object), const Call<Function>& call,
                   Arguments... arguments) {
  cl_int& status = *std::get<cl_int*>(std::tuple{arguments...});
  status = verdict(call, arguments...);
  if (status != CL_SUCCESS) return nullptr;
  if (kept == nullptr) kept = call.real(arguments...);
  add_reference(kept);
  ++state.references[kept];
  return kept;
}

template <class Function, class... Arguments>
cl_context create_context(const Call<Function>& call, Arguments... arguments) {
  cl_device_id device = *std::get<const cl_device_id*>(std::tuple{arguments...});
  return create_once(state.contexts[device], REAL(clRetainContext), call, arguments...);
}

template <class Function>
cl_program create_program(const Call<Function>& call, cl_context context, cl_uint /*count*/,
                          const char** source, const std::size_t* /*length*/, cl_int* status) {
  std::string text = *source;
  if (state.disguise.without_int64_atomics) {
    // NVIDIA's header gives the 32-bit functions these names too.
    for (const char* name : {"atom_add", "atom_cmpxchg", "atom_xchg"}) {
      text.insert(0, detail::concat("#ifndef __NV_CL_C_VERSION\n#undef ", name, "\n#define ", name,
                                    "(...) it is absent\n#endif\n"));
    }
  }
  const char* characters = text.c_str();
  return create_once(state.programs[{context, text}], REAL(clRetainProgram), call, context, 1U,
                     &characters, nullptr, status);
}

template <class Function>
cl_int describe_device(const Call<Function>& call, cl_device_id device, cl_device_info what,
                       std::size_t size, void* answer, std::size_t* answer_size) {
  const cl_int status = pass(call, device, what, size, answer, answer_size);
  if (status == CL_SUCCESS && what == CL_DEVICE_EXTENSIONS && answer != nullptr &&
      state.disguise.without_int64_atomics) {
    const char* const hidden = "cl_khr_int64_base_atomics";
    char* const found = std::strstr(static_cast<char*>(answer), hidden);
    if (found != nullptr) std::memset(found, ' ', std::strlen(hidden));
  }
  return status;
}

template <class Function>
cl_int list_devices(const Call<Function>& call, cl_platform_id platform, cl_device_type type,
                    cl_uint room, cl_device_id* listed, cl_uint* count) {
  const cl_uint copies = state.disguise.with_twins ? 2 : 1;
  const cl_int status = pass(call, platform, type, room / copies, listed, count);
  if (status != CL_SUCCESS || copies == 1) return status;
  if (listed != nullptr) std::copy_n(listed, room / 2, listed + room / 2);
  if (count != nullptr) *count *= 2;
  return status;
}

template <class Function, class... Rest>
cl_int build_once(const Call<Function>& call, cl_program program, Rest... rest) {
  if (state.built.contains(program)) return verdict(call, program);
  const cl_int status = pass(call, program, rest...);
  if (status == CL_SUCCESS) state.built.insert(program);
  return status;
}

template <class Function>
struct Signature;
template <class Result, class... Parameters>
struct Signature<Result(Parameters...)> {
  using Returns = Result;
  using Takes = std::tuple<Parameters...>;
};
template <class Function, std::size_t Index>
using Parameter = std::tuple_element_t<Index, typename Signature<Function>::Takes>;

}  // namespace

void arm(const Fault& fault) {
  state.fault = fault;
  state.calls = 0;
  state.victim.clear();
}

void wear(const Disguise& disguise) { state.disguise = disguise; }
void disarm() { state.fault.reset(); }
const std::string& victim() { return state.victim; }
std::uint64_t refused_releases() { return state.refused_releases; }
std::size_t dangling_uses() { return state.dangling_uses; }

std::size_t references(const void* object) {
  return state.references.contains(object) ? state.references.at(object) : 0;
}

std::size_t references() {
  std::size_t total = 0;
  for (const auto& [object, count] : state.references) total += count;
  return total;
}

std::size_t transfers_in_flight() {
  std::erase_if(state.transfers, [](cl_event event) {
    cl_int status = CL_QUEUED;
    REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status <= CL_COMPLETE && REAL(clReleaseEvent)(event) == CL_SUCCESS;
  });
  return state.transfers.size();
}

}  // namespace clrt::test::shim

using namespace clrt::test::shim;

#define PARAMETERS_1(f) Parameter<decltype(f), 0> p0
#define PARAMETERS_2(f) PARAMETERS_1(f), Parameter<decltype(f), 1> p1
#define PARAMETERS_3(f) PARAMETERS_2(f), Parameter<decltype(f), 2> p2
#define PARAMETERS_4(f) PARAMETERS_3(f), Parameter<decltype(f), 3> p3
#define PARAMETERS_5(f) PARAMETERS_4(f), Parameter<decltype(f), 4> p4
#define PARAMETERS_6(f) PARAMETERS_5(f), Parameter<decltype(f), 5> p5
#define PARAMETERS_7(f) PARAMETERS_6(f), Parameter<decltype(f), 6> p6
#define PARAMETERS_8(f) PARAMETERS_7(f), Parameter<decltype(f), 7> p7
#define PARAMETERS_9(f) PARAMETERS_8(f), Parameter<decltype(f), 8> p8
#define PARAMETERS_10(f) PARAMETERS_9(f), Parameter<decltype(f), 9> p9

#define ARGUMENTS_1 p0
#define ARGUMENTS_2 ARGUMENTS_1, p1
#define ARGUMENTS_3 ARGUMENTS_2, p2
#define ARGUMENTS_4 ARGUMENTS_3, p3
#define ARGUMENTS_5 ARGUMENTS_4, p4
#define ARGUMENTS_6 ARGUMENTS_5, p5
#define ARGUMENTS_7 ARGUMENTS_6, p6
#define ARGUMENTS_8 ARGUMENTS_7, p7
#define ARGUMENTS_9 ARGUMENTS_8, p8
#define ARGUMENTS_10 ARGUMENTS_9, p9

#define SHIM(name, arity, treatment)                                                       \
  Signature<decltype(name)>::Returns shim_##name(PARAMETERS_##arity(name)) __asm__(#name); \
  Signature<decltype(name)>::Returns shim_##name(PARAMETERS_##arity(name)) {               \
    static const Call<decltype(name)> call{#name, REAL(name)};                             \
    return treatment(call, ARGUMENTS_##arity);                                             \
  }

// complete.cmake checks that none is missing.
SHIM(clBuildProgram, 6, build_once)
SHIM(clCreateBuffer, 5, allocate)
SHIM(clCreateCommandQueue, 4, create)
SHIM(clCreateContext, 6, create_context)
SHIM(clCreateKernel, 3, create)
SHIM(clCreateProgramWithSource, 5, create_program)
SHIM(clCreateUserEvent, 2, create)
SHIM(clEnqueueBarrierWithWaitList, 4, pass)
SHIM(clEnqueueCopyBuffer, 9, use_memory)
SHIM(clEnqueueFillBuffer, 9, use_memory)
SHIM(clEnqueueMapBuffer, 10, use_memory)
SHIM(clEnqueueMarkerWithWaitList, 4, pass)
SHIM(clEnqueueNDRangeKernel, 9, use_memory)
SHIM(clEnqueueReadBuffer, 9, transfer)
SHIM(clEnqueueUnmapMemObject, 6, unmap)
SHIM(clEnqueueWriteBuffer, 9, transfer)
SHIM(clFinish, 1, pass)
SHIM(clFlush, 1, pass)
SHIM(clGetCommandQueueInfo, 5, pass)
SHIM(clGetContextInfo, 5, pass)
SHIM(clGetDeviceIDs, 5, list_devices)
SHIM(clGetDeviceInfo, 5, describe_device)
SHIM(clGetEventInfo, 5, pass)
SHIM(clGetEventProfilingInfo, 5, pass)
SHIM(clGetExtensionFunctionAddressForPlatform, 2, never_fail)
SHIM(clGetKernelArgInfo, 6, pass)
SHIM(clGetKernelInfo, 5, pass)
SHIM(clGetKernelWorkGroupInfo, 6, pass)
SHIM(clGetMemObjectInfo, 5, pass)
SHIM(clGetPlatformIDs, 3, pass)
SHIM(clGetPlatformInfo, 5, pass)
SHIM(clGetProgramBuildInfo, 6, pass)
SHIM(clGetProgramInfo, 5, pass)
SHIM(clReleaseCommandQueue, 1, release)
SHIM(clReleaseContext, 1, release)
SHIM(clReleaseDevice, 1, pass)
SHIM(clReleaseEvent, 1, release)
SHIM(clReleaseKernel, 1, release)
SHIM(clReleaseMemObject, 1, release)
SHIM(clReleaseProgram, 1, release)
SHIM(clRetainCommandQueue, 1, retain)
SHIM(clRetainContext, 1, retain)
SHIM(clRetainDevice, 1, pass)
SHIM(clRetainEvent, 1, retain)
SHIM(clRetainKernel, 1, retain)
SHIM(clRetainMemObject, 1, retain)
SHIM(clRetainProgram, 1, retain)
SHIM(clSetKernelArg, 4, pass)
SHIM(clWaitForEvents, 2, pass)
