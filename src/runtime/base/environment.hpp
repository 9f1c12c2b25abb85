#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

namespace clrt::detail {

/// `given` unless it is empty; then the environment variable's value, or nothing.
inline std::string or_environment(std::string_view given, const char* variable) {
  if (!given.empty()) return std::string{given};
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

}  // namespace clrt::detail
