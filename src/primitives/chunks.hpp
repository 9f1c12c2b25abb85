#pragma once

#include <algorithm>
#include <cstddef>

#include "runtime/arithmetic.hpp"

namespace clrt::detail {

/// A column cut into one stretch for each work-group.
struct Chunks {
  /// At most `most` chunks, each a multiple of `step` long. `size` is not 0.
  Chunks(std::size_t size, std::size_t most, std::size_t step)
      : length(round_up(divide_up(size, most), step)), count(divide_up(size, length)) {}

  std::size_t length;
  std::size_t count;
};

}  // namespace clrt::detail
