// The scans that turn the library's own counts into places.
#pragma once

#include <cstdint>

#include "clrt/runtime/buffer.hpp"

namespace clrt::detail {

/// Element i is the sum of the counts before i, so the last one, past the counts, is their total.
/// Does not block.
Buffer<std::uint64_t> prefix_sums(Queue& queue, const View<const std::uint32_t>& counts);

/// The sum of counts, of which there is at least one. Blocks.
std::uint64_t read_sum(Queue& queue, const View<const std::uint32_t>& counts);

/// The last element. Blocks.
std::uint64_t read_total(Queue& queue, const View<const std::uint64_t>& sums);

}  // namespace clrt::detail
