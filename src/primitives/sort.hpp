#pragma once

#include <cstdint>

#include "clrt/columns/column.hpp"
#include "clrt/runtime/buffer.hpp"
#include "primitives/key_range.hpp"

namespace clrt::detail {

struct SortedKeys {
  RawView keys;
  Buffer<RowId> rows;  ///< Where each key stood. Ascending among equal keys.
};

/// A stable sort of integers that takes one pass for each byte of `range.span`. There is at least
/// one key, and fewer than 2^32. Does not block.
SortedKeys sort_keys(Queue& queue, const RawView& keys, const KeyRange& range);

/// The first `keep` rows in that order, where 0 < keep. If there are `rows`, the keys are
/// theirs, and all are kept.
Buffer<RowId> rows_by_key(Queue& queue, const RawView& keys, const KeyRange& range,
                          std::size_t keep, const View<const RowId>& rows = {});

}  // namespace clrt::detail
