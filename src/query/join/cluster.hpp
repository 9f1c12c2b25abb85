// Rows that come in the order of a table's memory use only a window of it at a time, and the cache
// holds that. So a join whose table passes the cache brings both sides into that order, with the
// columns that it needs of them.
#pragma once

#include <optional>

#include "query/lower/records.hpp"
#include "query/run/pipeline.hpp"

namespace clrt::detail {

/// Where a table keeps each key.
struct KeyOrder {
  /// A key's place, as 32 bits that ascend with its address.
  Value position(Lowering& lowering, Value key) const;

  std::size_t key_bytes;
  std::optional<KeyRange> range;  ///< Without one, keys are hashed.
  std::uint64_t seed = 0;
  std::size_t bytes = 0;  ///< Of the table and its rows, once it is built.
};

/// What a sample of a pipeline's rows says of their way through a table.
struct Survey {
  double rows;     ///< That pass the pipeline's tests.
  double matched;  ///< The share of those that find their key.
  double jumping;  ///< The share that go far from where the row before went.
};

/// Blocks.
Survey survey(const Pipeline& pipeline, Value position, Value found);

/// Whether a row has few enough columns for `cluster`.
bool can_cluster(std::span<const Cell> cells);

/// The rows of a pipeline without tests, as Records, in the order of `key`'s positions, roughly.
/// Does not block.
Relation cluster(const Pipeline& pipeline, const KeyOrder& order, Value key,
                 Records::Widths widths);

}  // namespace clrt::detail
