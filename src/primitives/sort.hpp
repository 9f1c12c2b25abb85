#pragma once

#include <cstdint>

#include "clrt/runtime/buffer.hpp"
#include "primitives/key_range.hpp"

namespace clrt::detail {

struct SortedKeys {
  RawView keys;
  Buffer<std::uint32_t> rows;  ///< Where each key stood. Ascending among equal keys.
};

/// A stable sort that takes one pass for each byte of `range.span`. There is at least one key, and
/// fewer than 2^32. Does not block.
SortedKeys sort_keys(Queue& queue, const RawView& keys, const KeyRange& range);

}  // namespace clrt::detail
