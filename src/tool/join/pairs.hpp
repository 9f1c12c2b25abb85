#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "clrt/join/matches.hpp"
#include "tool/join/keys/columns.hpp"

namespace clrt::tool {

/// The row ids of a join's result, whose size and matched rows are known before any is written.
///
/// A result no longer than its inputs is held on the host, and takes one join. Of a longer one only
/// the start is held: it is counted, and then made again as it is written.
class Pairs {
 public:
  /// Gets left and right rows. There are no right ones in a semi or an anti join.
  using Consumer = std::function<void(std::span<const RowId>, std::span<const RowId>)>;

  /// A left row, and the number of right rows with its key.
  struct Fan {
    RowId left_row = 0;
    std::size_t matches = 0;
  };

  /// `queue` and `keys` must outlive it.
  Pairs(Queue& queue, const JoinKeys& keys, JoinKind kind);

  std::uint64_t size() const { return size_; }
  /// Whether each left row has a match.
  const std::vector<bool>& matched() const { return matched_; }
  /// The widest among the rows that are held.
  Fan widest_fan() const;

  /// In the left file's order, and then the unmatched right rows in theirs.
  void for_each_chunk(const Consumer& consume) const;

 private:
  bool hold_all();
  bool is_held() const { return size_ == left_.size(); }

  Queue& queue_;
  HostKeys left_keys_;
  HostKeys right_keys_;
  JoinKind kind_;
  std::vector<RowId> left_;
  std::vector<RowId> right_;
  std::uint64_t size_ = 0;
  std::vector<bool> matched_;
};

/// The rows of `keys` that have a match among `others`, in order.
std::vector<RowId> rows_with_match(Queue& queue, const HostKeys& keys, const HostKeys& others);

}  // namespace clrt::tool
