#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cli/join_keys.hpp"
#include "clrt/join/lookup_table.hpp"
#include "clrt/runtime/queue.hpp"

namespace clrt::cli {

/// Pair i joins row left[i] of the left table to row right[i] of the right one.
struct RowPairs {
  std::vector<RowId> left;
  std::vector<RowId> right;

  std::size_t size() const { return left.size(); }
};

/// Builds a table of the right keys on the device, and probes it with the left keys in batches, so
/// that memory does not grow with the size of the result.
class DeviceJoin {
 public:
  /// `queue` and `keys` must outlive it.
  DeviceJoin(Queue& queue, const JoinKeys& keys);

  /// The number of pairs in the whole join.
  std::uint64_t count();

  bool done() const { return next_key_ == keys_.left.rows.size(); }
  /// The next pairs, by left row and then by right row. There may be none.
  RowPairs next_batch();

 private:
  Keys upload_next_keys();

  Queue& queue_;
  const JoinKeys& keys_;
  LookupTable table_;
  std::size_t next_key_ = 0;
  std::size_t batch_keys_;
};

}  // namespace clrt::cli
