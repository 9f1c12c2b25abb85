#include "runtime/program/encoding.hpp"

#include "clrt/runtime/error.hpp"

namespace clrt::detail {

std::string plain_source(std::string_view saved, std::string_view operation) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  saved = saved.substr(0, saved.find_last_not_of('\0') + 1);
  if (saved.starts_with("\xff\xfe") || saved.starts_with("\xfe\xff") || saved.find('\0') < 2) {
    throw InvalidArgument(operation, "the source is in UTF-16 or UTF-32; save it as UTF-8");
  }
  std::string plain;
  plain.reserve(saved.size());
  while (!saved.empty()) {
    // Files that were joined into one source bring a mark each.
    if (saved.starts_with(byte_order_mark)) saved.remove_prefix(byte_order_mark.size());
    const std::string_view line = saved.substr(0, saved.find_first_of("\r\n"));
    saved.remove_prefix(line.size());
    plain.append(line) += '\n';
    if (saved.starts_with('\r')) saved.remove_prefix(1);
    if (saved.starts_with('\n')) saved.remove_prefix(1);
  }
  return plain;
}

}  // namespace clrt::detail
