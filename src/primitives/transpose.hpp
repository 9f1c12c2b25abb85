#pragma once

#include <cstddef>
#include <cstdint>

#include "clrt/runtime/buffer.hpp"

namespace clrt::detail {

/// The transpose of a matrix that is stored by rows, and is not empty. Does not block.
Buffer<std::uint16_t> transpose(Queue& queue, const View<const std::uint16_t>& matrix,
                                std::size_t rows);

}  // namespace clrt::detail
