#include "tool/devices_command.hpp"

#include <sstream>

#include "clrt/runtime/device.hpp"
#include "tool/console.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {

void run(const DevicesOptions& options) {
  constexpr std::size_t mebibyte = 1 << 20;
  const std::size_t chosen = find_device(options.selector).index;
  std::ostringstream list;
  for (const Device& device : devices()) {
    list << (device.index == chosen ? "* " : "  ") << device.index << ": " << device.name << '\n'
         << "     " << to_string(device.type) << ", "
         << count_of(device.compute_units, "compute unit") << ", " << device.memory_bytes / mebibyte
         << " MiB" << (device.shares_host_memory ? " shared with the host" : "")
         << (device.has_fp64 ? ", fp64" : "") << '\n'
         << "     " << device.platform << ", driver " << device.driver_version << '\n';
  }
  print(list.str());
}

}  // namespace clrt::tool
