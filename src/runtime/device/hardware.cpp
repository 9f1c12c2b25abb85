#include "runtime/device/hardware.hpp"

#include <algorithm>
#include <charconv>

#include "runtime/base/driver_info.hpp"
#include "runtime/base/environment.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {

bool lists(const std::string& names, std::string_view word) {
  return (' ' + names + ' ').find(concat(' ', word, ' ')) != std::string::npos;
}

unsigned major_version(std::string_view text) noexcept {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  unsigned major = 0;
  std::from_chars(text.data(), text.data() + text.size(), major);
  return major;
}

bool Hardware::has(std::string_view extension) const { return lists(extensions, extension); }

Hardware hardware_of(const Device& device) {
  constexpr std::string_view operation = "create a context";
  constexpr cl_uint wavefront_width_amd = 0x4043;  // older headers lack these two
  constexpr cl_uint sub_group_sizes_intel = 0x4108;
  const Unowned<cl::Device> handle{device.native};
  Hardware hardware{
      .device = device,
      .extensions = query<CL_DEVICE_EXTENSIONS>(handle, operation),
      .largest_group = std::min(query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(handle, operation),
                                query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(handle, operation).at(0)),
      .local_bytes = query<CL_DEVICE_LOCAL_MEM_SIZE>(handle, operation),
      .argument_bytes = query<CL_DEVICE_MAX_PARAMETER_SIZE>(handle, operation),
      .language = major_version(query<CL_DEVICE_OPENCL_C_VERSION>(handle, operation))};

  // A driver may list a vendor's extension and answer only some of its queries.
  const auto ask = [&]<class Answer>(std::string_view extension, cl_uint what, const Answer& none) {
    Answer answer = none;
    return hardware.has(extension) && handle.getInfo(what, &answer) == CL_SUCCESS ? answer : none;
  };
  constexpr std::string_view nvidia = "cl_nv_device_attribute_query";
  hardware.capability = 10 * ask(nvidia, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, cl_uint{}) +
                        ask(nvidia, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, cl_uint{});
  hardware.wavefront = ask("cl_amd_device_attribute_query", wavefront_width_amd, cl_uint{});
  hardware.sub_group_sizes =
      ask("cl_intel_required_subgroup_size", sub_group_sizes_intel, std::vector<std::size_t>{});
  hardware.miscompiles_barriers = device.type == DeviceType::cpu &&
                                  device.platform == "Portable Computing Language" &&
                                  major_version(device.driver_version) >= 7 &&
                                  or_environment({}, "POCL_WORK_GROUP_METHOD") != "cbs";
  return hardware;
}

}  // namespace clrt::detail
