#include "runtime/context/profile.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "clrt/runtime/error.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/driver_info.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view operation = "create a context";

/// NVIDIA's major compute capability, or 0 on any other device.
cl_uint nvidia_generation(const cl::Device& device, const std::string& extensions) {
  cl_uint major = 0;
  if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    check(device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &major), operation);
  }
  return major;
}

}  // namespace

Profile make_profile(const Device& device, std::string_view kernels) {
  if (!kernels.empty() && kernels != "portable" && kernels != "cpu") {
    throw InvalidArgument(operation,
                          concat("CLRT_KERNELS is '", kernels, "'; it takes 'portable' or 'cpu'"));
  }
  const cl::Device handle{device.native, true};
  const std::string extensions = query<CL_DEVICE_EXTENSIONS>(handle, operation);
  const std::size_t max_group = query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(handle, operation);
  const std::size_t local_bytes = query<CL_DEVICE_LOCAL_MEM_SIZE>(handle, operation);

  Profile profile{
      .group_size = std::min<std::size_t>(256, std::bit_floor(max_group)),
      .warp_size = std::min<std::size_t>(32, std::bit_floor(max_group)),
      .largest_group = std::min<std::size_t>(256, std::bit_floor(max_group)),
      .compute_units = device.compute_units,
      .resident_groups = 8 * device.compute_units,
      .local_bytes = std::min(48 * kib, local_bytes),
      // CPU drivers report the least that OpenCL allows, and take more.
      .argument_bytes =
          std::max<std::size_t>(query<CL_DEVICE_MAX_PARAMETER_SIZE>(handle, operation),
                                device.type == DeviceType::cpu ? 3840 : 0),
      .cache_bytes = 4 * mib,
      .scratch_bytes = device.shares_host_memory ? 1 * mib : 128 * mib,
      .staging_bytes = 8 * mib,
      .shares_host_memory = device.shares_host_memory,
      .fp64 = device.has_fp64,
      .int64_atomics = extensions.find("cl_khr_int64_base_atomics") != std::string::npos};

  if (kernels == "cpu" || (kernels.empty() && device.type == DeviceType::cpu)) {
    profile.group_size = profile.warp_size = profile.largest_group = 1;
    profile.local_bytes = std::min(256 * kib, local_bytes);
    return profile;
  }

  const cl_uint generation = nvidia_generation(handle, extensions);
  profile.ptx = kernels.empty() && generation >= 7 ? generation : 0;
  if (generation == 9) {
    // The driver reports neither Hopper's 50 MB of L2, of which each half of the chip sees 25, nor
    // that a kernel may declare more than 48 KiB of local memory.
    profile.cache_bytes = 24 * mib;
    if (profile.ptx != 0) {
      profile.local_bytes = 227 * kib;
      profile.largest_group = 1024;
    }
  }
  return profile;
}

}  // namespace clrt::detail
