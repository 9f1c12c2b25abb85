// OpenCL status codes as exceptions.
#pragma once

#include <string_view>

namespace clrt::detail {

/// Throws the exception that fits `status`, with its name and its likely cause.
[[noreturn]] void fail(int status, std::string_view operation);

inline void check(int status, std::string_view operation) {
  if (status != 0) fail(status, operation);
}

bool is_out_of_memory(int status) noexcept;
bool is_device_lost(int status) noexcept;

}  // namespace clrt::detail
