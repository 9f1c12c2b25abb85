#include "tool/devices/command.hpp"

#include <unistd.h>

#include <sstream>
#include <stdexcept>

#include "tool/console.hpp"
#include "tool/devices/self_test.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

constexpr std::string_view indent = "     ";

void print_line(const std::string& text) { print(std::string{indent} + text + '\n'); }

void print_device(const Device& device, bool chosen) {
  constexpr std::size_t mebibyte = 1 << 20;
  std::ostringstream text;
  text << (chosen ? "* " : "  ") << device.index << ": " << device.name << '\n'
       << indent << to_string(device.type) << ", " << count_of(device.compute_units, "compute unit")
       << ", " << device.memory_bytes / mebibyte << " MiB"
       << (device.shares_host_memory ? " shared with the host" : "")
       << (device.has_fp64 ? ", fp64" : "") << (device.has_int64_atomics ? ", 64-bit atomics" : "")
       << '\n'
       << indent << device.platform << ", driver " << device.driver_version << '\n';
  print(text.str());
}

void print_profile(const KernelProfile& profile) {
  print_line("profile " + profile.name + ": " + profile.reason);
}

/// The version, and the variables that change what a driver or the library does.
void print_setting(const std::string& version) {
  print(version + '\n');
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    for (const char* prefix : {"CLRT_", "OCL_", "POCL_", "RUSTICL_", "CUDA_VISIBLE_DEVICES="}) {
      if (variable.starts_with(prefix)) print(variable + '\n');
    }
  }
}

/// A part's name is out before it starts, so that a driver's crash shows where it was.
bool passes_self_test(const Context& context) {
  const std::string first_profile = context.profile().name;
  bool passed = true;
  for (const SelfTest& part : self_tests()) {
    print(std::string{indent} + part.name + ": ");
    std::string verdict;
    try {
      Queue queue{context};
      verdict = part.is_right(queue) ? "ok" : "WRONG RESULT";
    } catch (const Error& error) {
      verdict = std::string{"FAILED: "} + error.what();
    }
    print(verdict + '\n');
    passed = passed && verdict == "ok";
  }
  if (context.profile().name != first_profile) print_profile(context.profile());
  return passed;
}

}  // namespace

void run(const DevicesOptions& options) {
  if (options.check) print_setting(options.version);
  const std::size_t chosen = find_device(options.selector).index;
  std::size_t failures = 0;
  for (const Device& device : devices()) {
    print_device(device, device.index == chosen);
    const bool checked = options.check && (options.selector.empty() || device.index == chosen);
    try {
      const Context context{{.device = std::to_string(device.index)}};
      print_profile(context.profile());
      if (checked && !passes_self_test(context)) ++failures;
    } catch (const Error& error) {
      print_line(std::string{"cannot be used: "} + error.what());
      if (checked) ++failures;
    }
  }
  if (failures != 0) throw std::runtime_error(count_of(failures, "device") + " failed the check");
}

}  // namespace clrt::tool
