#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clrt::io {

/// One spelling for all decimal numbers of equal value, or nothing if `text` is not such a number:
/// "+007", "7.0" and "0.7e1" all give "7". It never rounds, however many digits there are.
/// Every 64-bit integer comes out as plain digits.
std::optional<std::string> canonical_number(std::string_view text);

}  // namespace clrt::io
