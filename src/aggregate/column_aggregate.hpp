#pragma once

#include <cstdint>
#include <optional>

#include "aggregate/group_states.hpp"
#include "clrt/columns/column.hpp"
#include "codegen/glue.hpp"

namespace clrt::detail {

/// One of GroupBy's aggregates of one column, as the glue of aggregate/reduce_segments.cl and of
/// reduce_slots.cl. Floats travel as their bits, so only their sums need the device to support
/// them.
class ColumnAggregate {
 public:
  enum Kind : std::uint8_t { count, first_row, sum, min, max };

  /// `values` holds numbers, unless they are only counted.
  ColumnAggregate(Kind kind, const Column& values);

  const Glue& glue() const noexcept { return glue_; }
  const Validity& validity() const noexcept { return validity_; }
  /// How states combine, unless their order matters.
  std::optional<GroupStates::Operation> operation() const noexcept { return operation_; }
  ColumnType state_type() const noexcept { return state_type_; }
  ColumnType result_type() const noexcept { return result_type_; }

 private:
  void define_count();
  void define_first_row();
  void define_sum(const Column& values);
  void define_extreme(const Column& values, bool lowest);
  /// From a row to a state, from two states to one, and from the last state to the result's bits.
  void define(Value state_of_row, Value combined, Value result);

  Value row() { return graph_.variable(ty::u32, "row"); }
  Value state(std::string_view name) { return graph_.variable(cl_type(state_type_), name); }

  Validity validity_;
  std::optional<GroupStates::Operation> operation_ = GroupStates::add;
  ColumnType state_type_ = ColumnType::uint64;
  ColumnType result_type_;
  Graph graph_;
  Glue glue_{graph_};
};

}  // namespace clrt::detail
