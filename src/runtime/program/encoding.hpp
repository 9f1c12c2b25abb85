#pragma once

#include <string>
#include <string_view>

namespace clrt::detail {

/// Source as an editor saved it, as a compiler wants it: without a byte order mark or final zero
/// bytes, and with lines that end in "\n". Throws InvalidArgument for UTF-16 and UTF-32.
std::string plain_source(std::string_view saved, std::string_view operation);

}  // namespace clrt::detail
