#pragma once

#include <string>

namespace clrt::tool {

/// Converts UTF-16 and UTF-32, and drops a byte-order mark. Any other bytes stay as they are.
/// Throws FileError, with `name`, for a broken character.
std::string to_utf8(const std::string& name, std::string bytes);

}  // namespace clrt::tool
