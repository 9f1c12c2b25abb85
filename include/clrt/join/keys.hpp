#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "clrt/columns/column.hpp"

namespace clrt {

/// One side's key: a view, a column, or several of either in braces. Two rows have equal keys if
/// they agree in every column. Strings agree byte for byte; -0.0 equals 0.0, and NaN equals NaN.
class Keys {
 public:
  /// Throws InvalidArgument if there is no column, or if they differ in size or pass `max_rows`.
  Keys(std::vector<Column> columns);
  Keys(std::initializer_list<Column> columns) : Keys(std::vector<Column>(columns)) {}
  Keys(const Column& column) : Keys(std::vector<Column>{column}) {}
  template <class T>
  Keys(const View<const T>& values) : Keys(Column{values}) {}

  const std::vector<Column>& columns() const noexcept { return columns_; }
  /// The number of rows.
  std::size_t size() const noexcept { return columns_.empty() ? 0 : columns_.front().size(); }
  /// `count` rows from `first`. Throws InvalidArgument past the end.
  Keys slice(std::size_t first, std::size_t count) const;

 private:
  std::vector<Column> columns_;
};

}  // namespace clrt
