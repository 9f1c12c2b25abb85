#pragma once

#include <string>
#include <string_view>

namespace clrt::tool {

constexpr std::string_view gzip_signature = "\x1F\x8B";

/// Unpacks all the members of a gzip file. Throws FileError, with `name`, if it is cut off or
/// damaged, or if other data follows.
std::string gunzip(const std::string& name, std::string_view packed);

}  // namespace clrt::tool
