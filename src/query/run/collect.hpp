// Writes pipelines' rows to memory.
#pragma once

#include <vector>

#include "query/run/pipeline.hpp"

namespace clrt::detail {

/// So many always fit among a kernel's arguments, beside what computes them.
inline constexpr std::size_t columns_in_kernel = 8;

/// The first `limit` rows. Blocks if the pipeline has tests, until their number is known.
Relation collect(const Pipeline& pipeline, std::size_t limit = SIZE_MAX);

/// A value of each row that passes the tests, among a few thousand rows from all over a pipeline.
struct Sample {
  std::vector<std::uint64_t> values;  ///< In the order of their rows.
  double weight;                      ///< How many rows each stands for.
  bool has_all = false;               ///< None of those rows has failed.
};

/// `value` has at most 63 bits. Blocks.
Sample sample(const Pipeline& pipeline, Value value);

/// Strings that are spans get bytes of their own, and offsets. Blocks if there are any.
Relation with_own_strings(Execution& execution, Relation relation);

/// Copies the columns to which the user may still write. Does not block.
Relation without_users_views(Execution& execution, Relation relation);

/// The rows of several pipelines, one after another.
class Collector {
 public:
  explicit Collector(Execution& execution) : execution_(execution) {}

  /// If it is not the `whole`, it lets go of what its strings came from.
  void add(Relation piece, bool is_whole);
  std::size_t rows() const noexcept { return rows_; }
  /// There has been a piece.
  Relation take();

 private:
  Execution& execution_;
  std::vector<Relation> pieces_;
  std::size_t rows_ = 0;
  std::size_t free_at_first_ = 0;  // bytes, when there was one piece
};

}  // namespace clrt::detail
