// A query as a graph of steps, each of which has been checked.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "clrt/query/query.hpp"
#include "query/plan/syntax.hpp"
#include "query/table/stored.hpp"

namespace clrt::detail {

class JoinTable;

struct ScanStep {
  Relation table;
  std::shared_ptr<const JoinTable> built;  ///< By Query::build.
};

struct FilterStep {};  // its one expression
struct SelectStep {};  // an expression for each column
struct NumberStep {};  // whose last column counts the rows

/// Its columns are the left input's and then the right's, whatever its kind. Its expression, if it
/// has one, is the residual.
struct JoinStep {
  JoinKind kind;
  std::vector<std::size_t> left_keys;  ///< None in a cross join.
  std::vector<std::size_t> right_keys;
  bool nulls_equal = false;
};

/// Its expressions are aggregates, but for count_distinct.
struct GroupStep {
  std::vector<std::size_t> keys;
};

struct SortStep {
  struct Key {
    std::size_t column;
    bool descending;
    bool nulls_first;
  };

  std::vector<Key> keys;
  std::size_t limit = SIZE_MAX;
};

struct LimitStep {
  std::size_t rows;
};

struct ConcatenateStep {};  // whose inputs have its types

struct Plan {
  using Pointer = std::shared_ptr<const Plan>;
  using Step = std::variant<ScanStep, FilterStep, SelectStep, NumberStep, JoinStep, GroupStep,
                            SortStep, LimitStep, ConcatenateStep>;

  Step step;
  Schema schema;
  std::vector<Pointer> inputs;
  std::vector<Syntax::Pointer> expressions;
  std::size_t terms = 1;
  std::size_t depth = 1;  ///< More than that of any input, or of any subquery.

  /// The columns that its expressions name.
  const Schema& visible() const noexcept {
    return std::holds_alternative<JoinStep>(step) ? schema : inputs.front()->schema;
  }
};

/// Checks its names and its size.
query::Query query_of(Plan plan, std::string_view operation);
const Plan::Pointer& plan_of(const query::Query& query);

}  // namespace clrt::detail
