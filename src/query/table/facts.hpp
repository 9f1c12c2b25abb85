#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "clrt/columns/column.hpp"
#include "primitives/key_range.hpp"

namespace clrt::detail {

/// What is known of a device column of integers. Each fact is found when a query first needs it,
/// and stays until something writes to the column's buffer. Nulls do not count. Thread-safe.
class Facts {
 public:
  explicit Facts(Column column) : column_(std::move(column)) {}

  /// These two block unless they `know`. The lowest value is extended to 64 bits.
  KeyRange range(Queue& queue);
  /// For a range that is narrow enough for a bitmap.
  bool is_unique(Queue& queue);

  bool knows_range();
  bool knows_if_unique();

 private:
  void forget_if_written();

  const Column column_;
  std::mutex mutex_;
  std::uint64_t writes_ = 0;
  std::optional<KeyRange> range_;
  std::optional<bool> unique_;
};

/// Where a value comes from, as far as that bounds it.
struct Origin {
  enum Uniqueness : std::uint8_t { may_repeat, as_the_column, unique };

  std::shared_ptr<Facts> column;
  std::optional<KeyRange> range;  ///< If it is known without a column.
  Uniqueness uniqueness = may_repeat;
  bool is_year = false;      ///< Of the column's dates.
  bool is_computed = false;  ///< The column is a result of this run, and its kernel may be waiting.
};

}  // namespace clrt::detail
