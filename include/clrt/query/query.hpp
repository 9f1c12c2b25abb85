// Pipelines over tables. A Query is a plan: it never changes, is cheap to copy, does nothing until
// it is run, and may be run many times, from any threads.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clrt/join/matches.hpp"
#include "clrt/query/expr.hpp"
#include "clrt/query/table.hpp"

namespace clrt {

namespace detail {
struct Plan;
}

namespace query {

/// The columns of a join's left side, each of which must equal the right side's in the same place.
struct JoinKeys {
  std::vector<std::string> left;
  std::vector<std::string> right;
  /// Whether a null equals a null. Otherwise a row with one matches nothing.
  bool nulls_equal = false;
};

inline JoinKeys on(std::string left, std::string right) {
  return {{std::move(left)}, {std::move(right)}};
}
inline JoinKeys on(const std::string& both) { return on(both, both); }
inline JoinKeys on(std::initializer_list<std::string> left,
                   std::initializer_list<std::string> right) {
  return {left, right};
}
inline JoinKeys on(std::initializer_list<std::string> both) { return {both, both}; }

enum class Nulls : std::uint8_t { last, first };

/// A name converts to that column, ascending.
struct SortKey {
  SortKey(std::string name, bool is_descending = false, Nulls place = Nulls::last)
      : column(std::move(name)), descending(is_descending), nulls(place) {}
  SortKey(const char* name) : SortKey(std::string{name}) {}
  /// Text would convert to true, so that `{"price", "asc"}` would descend.
  SortKey(std::string, const char*, Nulls = Nulls::last) = delete;

  std::string column;
  bool descending;
  Nulls nulls;
};

inline SortKey ascending(std::string column, Nulls nulls = Nulls::last) {
  return {std::move(column), false, nulls};
}
inline SortKey descending(std::string column, Nulls nulls = Nulls::last) {
  return {std::move(column), true, nulls};
}

/// Each step checks its names and types at once, and throws InvalidArgument if one is wrong, or if
/// the plan would be more than 256 steps deep or have more than 20,000 steps and terms.
///
/// Joins, `group_by` and `distinct` promise no order of rows. The other steps keep it.
class Query {
 public:
  /// Keeps the rows for which `condition` is true.
  Query filter(const Expr& condition) const;
  /// Exactly these columns.
  Query select(const std::vector<Expr>& columns) const;
  /// Adds columns, or replaces those of the same names.
  Query with_columns(const std::vector<Expr>& columns) const;
  /// Adds a column of int64 that counts the rows from 0. To sort by it brings back this order.
  Query with_row_numbers(std::string name) const;

  /// A table is built of `right`, so that should be the smaller side. The result has this side's
  /// columns and then, unless the join is semi or anti, those of `right`. A key of one name on both
  /// sides becomes one column, and any other name that is taken gets "_right". Rows match only if
  /// `residual`, which sees both sides by those names, is true too.
  Query join(const Query& right, const JoinKeys& keys, JoinKind kind = JoinKind::inner,
             const std::optional<Expr>& residual = {}) const;
  Query cross_join(const Query& right) const;

  /// The keys and then the aggregates, with a row for each different key. A null equals a null.
  Query group_by(const std::vector<std::string>& keys,
                 const std::vector<Aggregate>& aggregates) const;
  /// Exactly one row, even of no rows.
  Query aggregate(const std::vector<Aggregate>& aggregates) const;
  Query distinct() const;

  /// Rows with equal keys keep their order. A `limit` straight after it sorts only those that stay.
  Query sort(const std::vector<SortKey>& keys) const;
  Query limit(std::size_t rows) const;

  /// The one value of a query with one column, for use in any expression. It is null if there is no
  /// row, and an error of `run` if there are several.
  Expr scalar() const;

  /// The names and the types of the result.
  std::vector<std::pair<std::string, Type>> columns() const;

  /// The result, on the device. Blocks. Throws InvalidArgument, naming the expression, for an
  /// overflow or a division by zero.
  Table run(Queue& queue) const;
  /// Runs it, and tells how: each kernel with its steps, each table's layout, and each wait.
  std::string explain(Queue& queue) const;
  /// Runs it, and builds the table for joins on `keys.right`. Returns the result as a query, whose
  /// inner, left, semi and anti joins on those keys use that table. Blocks.
  Query build(Queue& queue, const JoinKeys& keys) const;

 private:
  friend detail::Internals;
  Query() = default;

  std::shared_ptr<const detail::Plan> state_;
};

/// A table in host memory goes through the device in chunks, so it may be larger than the device.
Query from(const Table& table);
/// The rows of each query in turn. They have the same names, and types that have one in common.
Query concatenate(const std::vector<Query>& queries);

}  // namespace query
}  // namespace clrt
