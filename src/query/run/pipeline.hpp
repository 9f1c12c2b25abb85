#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "query/lower/lowering.hpp"

namespace clrt::detail {

/// Rows on their way from a scan to a breaker. Each step adds tests, or changes `cells`, and
/// nothing runs until a sink makes a kernel of it. A row gives at most one row. Copies share one
/// graph.
class Pipeline {
 public:
  /// `rows` rows with no cells yet. `source` is for `explain`.
  Pipeline(Execution& execution, std::size_t rows, std::string_view source);
  /// The rows of a relation. `names` are those of its columns.
  Pipeline(Execution& execution, const Relation& relation, const Schema& names);

  Lowering& lowering() const noexcept { return *lowering_; }
  const std::shared_ptr<Lowering>& shared_lowering() const noexcept { return lowering_; }
  Graph& graph() const noexcept { return lowering_->graph(); }
  Schedule& schedule() const noexcept { return lowering_->schedule(); }
  Value row() const noexcept { return row_; }
  std::size_t first_row() const noexcept { return first_; }
  /// Before any test.
  std::size_t rows() const noexcept { return rows_; }
  Pipeline slice(std::size_t first, std::size_t count) const;

  /// Appends the cells of a relation's row.
  void add_row(const Relation& relation, const Schema& names, Value row, Value exists = {});

  /// Beside a table that needs the cache, the scanned columns leave it first. Otherwise they stay,
  /// since a batch may read again what the sieve has read.
  void leave_cache_to(std::size_t table_bytes) const;

  /// Drops the rows for which it is false.
  void keep(Value test);
  /// The same for a bit of a bitmap, which is read from local memory if this is the first test.
  void keep_bit(Value words, std::size_t bits, Value size, Value slot, bool wanted);
  /// Sets marks[index] where `condition` holds.
  void mark(const RawView& marks, Value index, Value condition);
  bool has_steps() const noexcept { return !steps_.empty(); }
  /// The same, but a row that fails a test has the host try again.
  Pipeline expecting_every_row() const;
  /// The same cells at the rows that `list` has, which have passed all tests. `place` counts them.
  Pipeline at_rows(const View<const RowId>& list) const;
  /// The same tests and cells at `stretches` of `length` rows, which are evenly spread.
  Pipeline at_stretches(std::size_t stretches, std::size_t length) const;
  Value place() const noexcept {
    return !list_.empty() ? place_
                          : row_ - graph().number(static_cast<std::uint32_t>(first_), "first");
  }

  template <class... Parts>
  void describe(const Parts&... parts) {
    if (schedule().explains()) description_ += concat("\n  ", parts...);
  }

  /// What a sink adds to the kernel: before the first row, to each batch, and after the last row.
  struct Sink {
    using Lines = std::function<void(Glue&)>;

    std::string_view name;
    Lines each_batch;
    Lines before;
    Lines after;
    std::size_t local_bytes = 0;
  };
  std::size_t group_size() const noexcept;
  /// What is left for a sink.
  std::size_t free_local_bytes() const noexcept;
  /// Does not block.
  void run(const Sink& sink) const;

  std::vector<Cell> cells;    ///< Those that nothing needs are empty.
  bool is_whole = true;       ///< No other pipeline brings rows to the same place.
  bool is_ordered = true;     ///< The order of its rows means something.
  bool is_clustered = false;  ///< Rows that are near each other read memory that is.

 private:
  struct Step {
    Value test;
    Value mark;  // if there is one, it is set where the test holds, and all rows stay
  };
  /// The first test, on a copy of its bitmap.
  struct Staged {
    Value test;
    Value copying;
    std::size_t bytes = 0;
  };

  void write_steps(Glue& glue, Value depth, bool sieved) const;

  std::shared_ptr<Lowering> lowering_;
  std::size_t first_ = 0;
  std::size_t rows_;
  Value row_;
  Value list_;
  Value place_;
  std::vector<Step> steps_;
  Staged staged_;
  std::string description_;
};

/// Of join/table/bitmap.cl.
Value bit_of(Value bitmap, Value slot);

/// Takes each of the pipelines that bring a step's rows, and returns whether it wants more.
using Consumer = std::function<bool(Pipeline&)>;
/// Hands a consumer at least one pipeline, and returns false if that has had enough.
using Producer = std::function<bool(const Consumer&)>;

}  // namespace clrt::detail
