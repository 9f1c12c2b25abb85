// The runtime's small parsers. The input serves as a kernel's source, a compiler's log and a
// macro's text, and its first line as a device selector.
#include <algorithm>
#include <string>

#include "clrt/runtime/error.hpp"
#include "clrt/runtime/program.hpp"
#include "fuzz/fuzzer.hpp"
#include "runtime/device/device_choice.hpp"
#include "runtime/program/guard_check.hpp"
#include "runtime/program/source.hpp"

namespace clrt::test {
namespace {

std::size_t count_lines(std::string_view text) {
  return std::ranges::count(text, '\n') + (text.empty() || text.ends_with('\n') ? 0 : 1);
}

void check_includes_and_log(std::string_view text) {
  const std::string expanded = detail::expand_includes(text, "source");
  if (text.find("clrt/") == std::string_view::npos) {
    require(expanded.find(text) != std::string::npos, "source without includes is kept whole");
  }
  require(count_lines(detail::relocate_messages(text, expanded)) == count_lines(text),
          "a log keeps its lines");
}

void check_users_source(std::string_view source) try {
  detail::check_includes(source, "build");
  detail::check_guards(source);
} catch (const InvalidArgument&) {
  require(source.find("CLRT_") != std::string_view::npos ||
              source.find("clrt/") != std::string_view::npos,
          "only a step's kernel or an include is refused");
}

void check_selector(std::string_view selector) try {
  const std::vector<Device> available{{0, DeviceType::cpu, "Host 9000", "Portable"},
                                      {1, DeviceType::gpu, "Card 4090", "Vendor"}};
  const Device device = detail::select_device(available, selector);
  require(device.name == available.at(device.index).name, "a listed device is chosen");
} catch (const DeviceNotFound&) {
  require(!selector.empty(), "an empty selector admits any device");
}

void check_macro(std::string_view text) {
  BuildOptions options;
  try {
    options.define("NAME", text);
    require(count_lines(detail::raw_of(options).macros) == 1, "a macro is one line");
  } catch (const InvalidArgument&) {
    require(detail::raw_of(options).macros.empty(), "a refused macro leaves nothing behind");
  }
}

}  // namespace

void fuzz(std::string_view input) {
  check_includes_and_log(input);
  check_users_source(input);
  check_macro(input);
  check_selector(input.substr(0, input.find('\n')));
}

}  // namespace clrt::test
