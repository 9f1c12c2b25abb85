// From a query's expressions and columns to the graph of one kernel.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "codegen/glue.hpp"
#include "query/lower/cell.hpp"
#include "query/plan/syntax.hpp"
#include "query/run/schedule.hpp"

namespace clrt::detail {

class Execution;

/// What a string column or cell refers to.
struct StringSource {
  std::shared_ptr<const Dictionary> dictionary;
  View<const char> text;
};

/// Where some strings can all be found: a dictionary, or a text that holds a copy of each of
/// theirs.
struct StringHome {
  std::shared_ptr<const Dictionary> dictionary;
  View<const char> text;
  std::vector<std::pair<StringSource, std::size_t>> copies;  ///< And where each starts in `text`.
};

class Lowering {
 public:
  explicit Lowering(Execution& execution);

  Execution& execution() const noexcept { return execution_; }
  Schedule& schedule() const noexcept;
  Graph& graph() noexcept { return graph_; }
  /// Gives a glue all that the graph's nodes call.
  void add_includes(Glue& glue) const;
  void include(std::string_view file);

  /// Throws Unsupported if the device cannot work with it.
  void require_support(const Type& type) const;

  // expressions.cpp
  /// Rows raise errors only where `guard` holds.
  Cell lower(const Syntax& syntax, const Schema& schema, std::span<const Cell> cells,
             Value guard = {});
  /// `value`, once `ok` has been checked.
  Value checked(Value value, Value ok, const Fault& fault);
  /// These two take values of any types that have one in common.
  Value are_equal(const Cell& left, const Cell& right);
  Value is_less(const Cell& left, const Cell& right);
  /// The value of `type` that equals the cell's, where there is one.
  std::pair<Cell, Value> exactly_as(const Cell& cell, const Type& type);

  // storage.cpp
  /// Reads nothing unless `exists`, and gives a null there.
  Cell load(const Stored& column, Value row, std::string_view name, Value exists = {});
  /// A column that can take this cell in each of its rows.
  Stored allocate_for(const Cell& cell, std::size_t rows);
  /// Adds lines to a batch.
  void store(Glue& glue, const Cell& cell, const Stored& column, Value place,
             std::string_view name);

  // strings.cpp
  /// The Text of a cell that is a span, and the String of any.
  Value text_of(const View<const char>& text);
  Value string_of(const Cell& cell);
  Value span_of(const View<const char>& text, Value string);
  Cell as_span(const Cell& cell);
  StringHome home_for(std::span<const StringSource> sources);
  Cell moved_to(const StringHome& home, const Cell& cell);

 private:
  class Expressions;

  // records.cpp
  Cell unpack(const Stored& column, Value row, Value exists);
  Value shared_input(const RawView& words);

  Value strings_equal(const Cell& left, const Cell& right);
  Value string_is_less(const Cell& left, const Cell& right);
  Value string_is_listed(const Cell& cell, const Dictionary& list);
  Value list_contains(const HostConstant& list, Value bits);

  Execution& execution_;
  Graph graph_;
  std::vector<std::string_view> includes_;
  std::vector<std::string_view> functions_;
  std::vector<std::pair<RawView, Value>> texts_;
  std::vector<std::pair<RawView, Value>> records_;
  std::vector<std::pair<const Syntax*, Cell>> literals_;
};

}  // namespace clrt::detail
