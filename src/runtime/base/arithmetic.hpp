#pragma once

#include <cstddef>

namespace clrt::detail {

__extension__ using Int128 = __int128;

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = 1024 * kib;

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) noexcept {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr std::size_t round_up(std::size_t value, std::size_t step) noexcept {
  return divide_up(value, step) * step;
}

}  // namespace clrt::detail
