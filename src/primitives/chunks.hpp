#pragma once

#include <algorithm>
#include <cstddef>

#include "clrt/runtime/queue.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {

/// A column cut into one stretch for each work-group, with no more groups than fill the device.
struct Chunks {
  static constexpr std::size_t step = 2048;  // a length is a multiple of it

  /// An empty column has one empty chunk.
  Chunks(const Queue& queue, std::size_t size) {
    size = std::max<std::size_t>(size, 1);
    length = round_up(divide_up(size, profile_of(queue.context()).resident_groups), step);
    count = divide_up(size, length);
  }

  std::size_t length;
  std::size_t count;
};

}  // namespace clrt::detail
