#include "cuda/mock.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <set>

#include "runtime/memory/cuda/driver.hpp"
#include "support/device_test.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)
extern "C" {
void* __real_dlopen(const char*, int);
void* __real_dlsym(void*, const char*);
decltype(clGetDeviceInfo) __real_clGetDeviceInfo;
decltype(clEnqueueMarkerWithWaitList) __real_clEnqueueMarkerWithWaitList;
}

namespace clrt::test {

using namespace detail::cuda;

struct MockCuda::Books {
  struct Import {
    int descriptor;
    char* host;
    std::string last_seen;
  };

  bool started = false;
  int retained = 0;
  int pushed = 0;
  std::set<Storage> storages;  // each is its file's descriptor
  std::set<Address> reserved;
  std::set<Address> mapped;
  std::set<int> exported;  // and not imported
  std::map<cl_mem, Import> imports;
};

namespace {

constexpr std::size_t page = 1 << 16;
MockCuda* mock = nullptr;

MockCuda::Books& books() { return *mock->books; }
bool is_open(int descriptor) { return fcntl(descriptor, F_GETFD) != -1; }
void* pointer_to(Address address) { return reinterpret_cast<void*>(address); }
Uuid uuid_of(bool is_twin) { return {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, is_twin}; }
Ordinal ordinal_at(int index) { return 70 + index; }

/// Notes a call, and gives the result that it is to have.
int enter(const std::string& name) {
  const auto failure = mock->failures.find(mock->calls.size());
  mock->calls.push_back(name);
  if (name.starts_with("cuMem") || name.ends_with("Synchronize")) {
    EXPECT_EQ(books().pushed, 1) << name << " needs the context";
  }
  EXPECT_TRUE(books().started || !name.starts_with("cu") || name == "cuInit") << name;
  return failure != mock->failures.end() ? failure->second : 0;
}

std::map<std::string, void*> functions;

/// Offers a function of CUDA's, which has its effect unless it is to fail.
template <class Effect, class... Parameters>
void offer_as(const char* name, void (Effect::* /*signature*/)(Parameters...) const) {
  static const char* const own_name = name;
  functions[name] = reinterpret_cast<void*>(+[](Parameters... arguments) -> Result {
    const Result result = enter(own_name);
    if (result == success) Effect{}(arguments...);
    return result;
  });
}

template <class Effect>
void offer(const char* name, Effect /*effect*/) {
  offer_as(name, &Effect::operator());
}

void run_kernels(CUstream_st* stream) {
  const auto [first, last] = mock->kernels.equal_range(stream);
  for (auto kernel = first; kernel != last; ++kernel) kernel->second();
  mock->kernels.erase(stream);
}

void offer_devices_and_contexts() {
  functions["cuGetErrorName"] = reinterpret_cast<void*>(+[](Result result, const char** name) {
    *name = result == out_of_memory ? "CUDA_ERROR_OUT_OF_MEMORY" : nullptr;
    return *name != nullptr ? success : 1;
  });
  offer("cuInit", [](unsigned flags) { books().started = flags == 0; });
  offer("cuDeviceGetCount", [](int* count) { *count = 2; });
  offer("cuDeviceGet", [](Ordinal* device, int index) { *device = ordinal_at(index); });
  offer("cuDeviceGetUuid_v2",
        [](Uuid* uuid, Ordinal device) { *uuid = uuid_of(device == ordinal_at(mock->twin)); });
  offer("cuDevicePrimaryCtxRetain", [](void** context, Ordinal device) {
    EXPECT_EQ(device, ordinal_at(mock->twin));
    *context = &++books().retained;
  });
  offer("cuDevicePrimaryCtxRelease_v2", [](Ordinal device) {
    EXPECT_TRUE(device == ordinal_at(mock->twin) && books().retained-- > 0);
  });
  offer("cuCtxPushCurrent_v2", [](void* context) {
    EXPECT_TRUE(context == &books().retained && books().retained > 0);
    ++books().pushed;
  });
  offer("cuCtxPopCurrent_v2", [](void** /*context*/) { EXPECT_GT(books().pushed--, 0); });
  offer("cuStreamSynchronize", [](CUstream_st* stream) { run_kernels(stream); });
  offer("cuCtxSynchronize", [] {
    while (!mock->kernels.empty()) run_kernels(mock->kernels.begin()->first);
  });
}

void offer_memory() {
  offer("cuMemGetAllocationGranularity",
        [](std::size_t* bytes, const Properties*, int) { *bytes = page; });
  offer("cuMemCreate", [](Storage* storage, std::size_t bytes, const Properties* wanted, Flags) {
    EXPECT_TRUE(bytes != 0 && bytes % page == 0);
    EXPECT_EQ(wanted->location.device, ordinal_at(mock->twin));
    const int file = memfd_create("mock", 0);
    EXPECT_EQ(ftruncate(file, static_cast<off_t>(bytes)), 0);
    books().storages.insert(*storage = file);
  });
  offer("cuMemRelease", [](Storage storage) {
    EXPECT_EQ(books().storages.erase(storage), 1U);
    close(static_cast<int>(storage));
  });
  offer("cuMemAddressReserve", [](Address* first, std::size_t bytes, std::size_t, Address, Flags) {
    void* const range = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    books().reserved.insert(*first = reinterpret_cast<Address>(range));
  });
  offer("cuMemAddressFree", [](Address first, std::size_t bytes) {
    EXPECT_TRUE(books().reserved.erase(first) == 1 && !books().mapped.contains(first));
    munmap(pointer_to(first), bytes);
  });
  offer("cuMemMap", [](Address first, std::size_t bytes, std::size_t, Storage storage, Flags) {
    EXPECT_TRUE(books().reserved.contains(first) && books().mapped.insert(first).second);
    EXPECT_NE(mmap(pointer_to(first), bytes, PROT_NONE, MAP_SHARED | MAP_FIXED,
                   static_cast<int>(storage), 0),
              MAP_FAILED);
  });
  offer("cuMemUnmap", [](Address first, std::size_t bytes) {
    EXPECT_TRUE(books().mapped.erase(first) == 1 && mock->kernels.empty());
    mprotect(pointer_to(first), bytes, PROT_NONE);
  });
  offer("cuMemSetAccess",
        [](Address first, std::size_t bytes, const Permission* permission, std::size_t count) {
          EXPECT_TRUE(books().mapped.contains(first) && count == 1);
          EXPECT_EQ(permission->location.device, ordinal_at(mock->twin));
          mprotect(pointer_to(first), bytes, PROT_READ | PROT_WRITE);
        });
  offer("cuMemExportToShareableHandle", [](void* descriptor, Storage storage, int, Flags) {
    books().exported.insert(*static_cast<int*>(descriptor) = dup(static_cast<int>(storage)));
  });
}

cl_mem import(cl_context context, const cl_ulong* properties, cl_mem_flags flags, std::size_t bytes,
              void* host, cl_int* status) {
  *status = enter("import");
  if (*status != CL_SUCCESS) return nullptr;
  const auto descriptor = static_cast<int>(properties[1]);
  EXPECT_TRUE(properties[0] == 0x2060 && properties[2] == 0 && books().exported.erase(descriptor));
  EXPECT_EQ(lseek(descriptor, 0, SEEK_END), static_cast<off_t>(bytes));
  cl_mem memory = clCreateBuffer(context, flags, bytes, host, status);
  clRetainMemObject(memory);
  books().imports[memory] = {
      descriptor,
      static_cast<char*>(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)),
      {}};
  return memory;
}

/// The side that has written gives its bytes to the other.
void reconcile(cl_command_queue queue) {
  for (auto& [memory, imported] : books().imports) {
    const std::string_view file{imported.host,
                                static_cast<std::size_t>(lseek(imported.descriptor, 0, SEEK_END))};
    const cl_int status = file != imported.last_seen
                              ? clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, file.size(),
                                                     imported.host, 0, nullptr, nullptr)
                              : clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, file.size(),
                                                    imported.host, 0, nullptr, nullptr);
    EXPECT_EQ(status, CL_SUCCESS);
    imported.last_seen = file;
  }
}

void* function_called(const char* name) {
  return name != mock->missing ? functions.at(name) : nullptr;
}

}  // namespace

MockCuda::MockCuda() : books(std::make_unique<Books>()) {
  mock = this;
  offer_devices_and_contexts();
  offer_memory();
  functions["clCreateBufferWithProperties"] = reinterpret_cast<void*>(import);
}

MockCuda::~MockCuda() {
  EXPECT_EQ(outstanding(), 0U);
  for (const auto& [memory, imported] : books->imports) {
    munmap(imported.host, lseek(imported.descriptor, 0, SEEK_END));
    EXPECT_EQ(close(imported.descriptor), 0) << "the descriptor was the driver's to close";
    clReleaseMemObject(memory);
  }
  mock = nullptr;
}

std::size_t MockCuda::outstanding() const {
  return books->retained + books->pushed + books->storages.size() + books->reserved.size() +
         books->mapped.size() + std::ranges::count_if(books->exported, is_open);
}

extern "C" {

void* __wrap_dlopen(const char* name, int flags) {
  if (mock == nullptr) return __real_dlopen(name, flags);
  mock->calls.emplace_back(name);
  return name != mock->missing ? mock : nullptr;
}

// A sanitizer's runtime calls this while it starts.
__attribute__((no_sanitize("address", "undefined"))) void* __wrap_dlsym(void* library,
                                                                        const char* name) {
  return mock != nullptr ? function_called(name) : __real_dlsym(library, name);
}

cl_int __wrap_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits,
                                          const cl_event* awaited, cl_event* event) {
  const cl_int status = __real_clEnqueueMarkerWithWaitList(queue, waits, awaited, event);
  if (mock != nullptr) reconcile(queue);
  return status;
}

cl_int __wrap_clGetDeviceInfo(cl_device_id device, cl_device_info what, std::size_t room,
                              void* answer, std::size_t* size) {
  constexpr cl_device_info device_uuid = 0x106A;
  if (mock == nullptr || (what != CL_DEVICE_EXTENSIONS && what != device_uuid)) {
    return __real_clGetDeviceInfo(device, what, room, answer, size);
  }
  std::string bytes;
  if (what == device_uuid) {
    for (const std::uint8_t byte : uuid_of(true)) bytes += static_cast<char>(byte);
  } else {
    for (const char* name : {"cl_khr_device_uuid", "cl_khr_external_memory_opaque_fd"}) {
      if (name != mock->missing) bytes.append(name).append(" ");
    }
    bytes += '\0';
  }
  if (size != nullptr) *size = bytes.size();
  if (answer != nullptr && room < bytes.size()) return CL_INVALID_VALUE;
  if (answer != nullptr) bytes.copy(static_cast<char*>(answer), bytes.size());
  return CL_SUCCESS;
}
}

}  // namespace clrt::test
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)
