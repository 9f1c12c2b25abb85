// What joins give.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "clrt/columns/column.hpp"
#include "clrt/runtime/buffer.hpp"

namespace clrt {

namespace detail {
struct PendingPairs;
}

/// The probe side is the left one, and the build side the right.
enum class JoinKind : std::uint8_t {
  inner,  ///< Each pair of rows with equal keys.
  left,   ///< Those, and each unmatched probe row beside `no_row`.
  right,  ///< Those, and each unmatched build row beside `no_row`.
  full,   ///< Those, and the unmatched rows of both sides.
  semi,   ///< Each matched probe row, once.
  anti,   ///< Each unmatched probe row.
};

/// The result of a join, on the device: pair i is (probe_rows[i], build_rows[i]).
/// Semi and anti joins leave `build_rows` empty.
struct Matches {
  Buffer<RowId> probe_rows;
  Buffer<RowId> build_rows;

  std::size_t size() const noexcept { return probe_rows.size(); }
};

/// The caller's own memory for a result. Both columns have the same size, which is the room;
/// semi and anti joins ignore `build_rows`.
struct MatchViews {
  View<RowId> probe_rows;
  View<RowId> build_rows;
  /// One element: the size of the whole result.
  View<std::uint64_t> count;
  /// One element: 1 if that exceeds the room, which then holds a part of it, and otherwise 0.
  View<std::uint32_t> overflow;
};

/// A result that is written a chunk at a time, so that it need not fit the device. It takes memory
/// in proportion to the inputs, however many pairs there are.
class MatchCursor {
 public:
  /// The pairs in the whole result.
  std::uint64_t size() const noexcept { return size_; }
  bool done() const noexcept { return next_ == size_; }

  /// The next `chunk_size` pairs, or as many as are left. Does not block.
  /// Throws InvalidArgument if `chunk_size` is 0.
  Matches next(Queue& queue, std::size_t chunk_size);

 private:
  friend class LookupTable;
  MatchCursor() = default;

  std::shared_ptr<const detail::PendingPairs> state_;
  std::uint64_t size_ = 0;
  std::uint64_t next_ = 0;
};

}  // namespace clrt
