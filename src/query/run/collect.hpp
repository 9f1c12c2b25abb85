// Writes pipelines' rows to memory.
#pragma once

#include <vector>

#include "query/run/pipeline.hpp"

namespace clrt::detail {

/// The first `limit` rows. Blocks if the pipeline has tests, until their number is known.
Relation collect(const Pipeline& pipeline, std::size_t limit = SIZE_MAX);

/// Strings that are spans get bytes of their own, and offsets. Blocks if there are any.
Relation with_own_strings(Execution& execution, Relation relation);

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
};

}  // namespace clrt::detail
