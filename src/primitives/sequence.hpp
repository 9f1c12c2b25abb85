#pragma once

#include <cstddef>
#include <cstdint>

#include "clrt/runtime/buffer.hpp"

namespace clrt::detail {

/// 0, 1, 2, and so on. `size` is not 0. Does not block.
Buffer<std::uint32_t> sequence(Queue& queue, std::size_t size);

}  // namespace clrt::detail
