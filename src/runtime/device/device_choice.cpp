#include "runtime/device/device_choice.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view what_to_install =
    "An NVIDIA GPU needs NVIDIA's driver with its OpenCL ICD (nvidia-opencl-icd on Debian); a CPU "
    "needs PoCL (pocl-opencl-icd).";

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

bool matches(const Device& device, const std::string& selector) {
  if (selector.empty()) return true;
  if (selector == "gpu" || selector == "cpu") return selector == to_string(device.type);
  // One or two digits are an index. More are part of a name, such as 4090.
  if (selector.size() <= 2 && selector.find_first_not_of("0123456789") == std::string::npos) {
    return std::stoul(selector) == device.index;
  }
  return lower_case(device.name).find(selector) != std::string::npos ||
         lower_case(device.platform).find(selector) != std::string::npos;
}

auto merit(const Device& device) {
  return std::tuple{device.type == DeviceType::gpu, device.has_int64_atomics,
                    !device.shares_host_memory, device.memory_bytes};
}

}  // namespace

Device select_device(const std::vector<Device>& available, std::string_view selector) {
  const std::string wanted = lower_case(selector);
  const Device* best = nullptr;
  for (const Device& device : available) {
    if (matches(device, wanted) && (best == nullptr || merit(device) > merit(*best))) {
      best = &device;
    }
  }
  if (best != nullptr) return *best;

  std::string found = available.empty() ? "no OpenCL device exists.\n"
                                        : concat("no device matches '", selector, "' among:\n");
  for (const Device& device : available) {
    found += concat("  ", device.index, ": ", device.name, " (", to_string(device.type), ", ",
                    device.platform, ")\n");
  }
  throw DeviceNotFound("find a device", concat(found, what_to_install));
}

}  // namespace clrt::detail
