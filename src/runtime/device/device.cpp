#include "clrt/runtime/device.hpp"

#include <exception>
#include <mutex>

#include "clrt/runtime/error.hpp"
#include "runtime/base/driver_info.hpp"
#include "runtime/base/environment.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/fork_detector.hpp"
#include "runtime/device/device_choice.hpp"
#include "runtime/device/hardware.hpp"

namespace clrt {
namespace {

using detail::query;
namespace cl = detail::cl;

constexpr std::string_view operation = "list devices";

DeviceType type_of(const cl::Device& device) {
  const cl_device_type type = query<CL_DEVICE_TYPE>(device, operation);
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::cpu : DeviceType::other;
}

Device device_of(const cl::Platform& platform, const cl::Device& device, std::size_t index) {
  cl_bool unified = CL_FALSE;
  detail::check(device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified), operation);
  return {.index = index,
          .type = type_of(device),
          .name = query<CL_DEVICE_NAME>(device, operation),
          .platform = query<CL_PLATFORM_NAME>(platform, operation),
          .driver_version = query<CL_DRIVER_VERSION>(device, operation),
          .compute_units = query<CL_DEVICE_MAX_COMPUTE_UNITS>(device, operation),
          .memory_bytes = query<CL_DEVICE_GLOBAL_MEM_SIZE>(device, operation),
          .max_allocation_bytes = query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device, operation),
          .shares_host_memory = unified == CL_TRUE,
          .has_fp64 = query<CL_DEVICE_DOUBLE_FP_CONFIG>(device, operation) != 0,
          .native = device(),
          .has_int64_atomics = detail::lists(query<CL_DEVICE_EXTENSIONS>(device, operation),
                                             "cl_khr_int64_base_atomics")};
}

}  // namespace

std::vector<Device> devices() {
  detail::claim_drivers(operation);
  static std::mutex listing;  // the first listing starts PoCL, which is not thread-safe until then
  const std::scoped_lock lock{listing};
  std::vector<cl::Platform> platforms;
  const cl_int status = cl::Platform::get(&platforms);
  if (status == CL_PLATFORM_NOT_FOUND_KHR) return {};
  detail::check(status, operation);

  std::vector<Device> found;
  std::exception_ptr failure;
  for (const cl::Platform& platform : platforms) {
    // A driver whose hardware is absent fails here, and must not hide the other platforms.
    std::vector<cl::Device> listed;
    if (platform.getDevices(CL_DEVICE_TYPE_ALL, &listed) != CL_SUCCESS) continue;
    for (const cl::Device& device : listed) {
      try {
        if (query<CL_DEVICE_AVAILABLE>(device, operation) == CL_TRUE &&
            query<CL_DEVICE_COMPILER_AVAILABLE>(device, operation) == CL_TRUE) {
          found.push_back(device_of(platform, device, found.size()));
        }
      } catch (const Error&) {  // nor must one broken device
        failure = std::current_exception();
      }
    }
  }
  if (found.empty() && failure) std::rethrow_exception(failure);
  return found;
}

Device detail::describe_adopted(cl_context context, cl_device_id device) {
  constexpr std::string_view adopt = "adopt a context";
  claim_drivers(adopt);
  if (context == nullptr) throw InvalidArgument(adopt, "it is null");
  const auto held = query<CL_CONTEXT_DEVICES>(Unowned<cl::Context>{context}, adopt);
  if (device == nullptr && held.size() != 1) {
    throw InvalidArgument(adopt, concat("it has ", held.size(), " devices; name one of them"));
  }
  for (const cl::Device& own : held) {
    if (device != nullptr && own() != device) continue;
    const cl::Platform platform{query_as<cl_platform_id>(own, CL_DEVICE_PLATFORM, adopt)};
    return device_of(platform, own, SIZE_MAX);
  }
  throw InvalidArgument(adopt, "the device is not one of its own");
}

Device find_device(std::string_view selector) {
  return detail::select_device(devices(), detail::or_environment(selector, "CLRT_DEVICE"));
}

std::string to_string(DeviceType type) {
  if (type == DeviceType::gpu) return "gpu";
  return type == DeviceType::cpu ? "cpu" : "other";
}

}  // namespace clrt
