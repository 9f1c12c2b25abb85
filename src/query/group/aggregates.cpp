#include "query/group/aggregates.hpp"

#include "query/lower/numbers.hpp"

namespace clrt::detail {
namespace {

Value as_double(const Cell& cell) { return convert(cell, ColumnType::float64).value; }

Part sum_part(const Syntax& aggregate, const Cell& argument) {
  if (argument.type.kind() != Kind::floating) return {Part::exact_sum, argument, &aggregate};
  return {Part::real_sum, {ColumnType::float64, as_double(argument), argument.valid}, &aggregate};
}

}  // namespace

std::vector<Part> parts_of(Lowering& lowering, const Syntax& aggregate, const Cell& argument) {
  Graph& graph = lowering.graph();
  const auto part = [&](Part::Kind kind) { return Part{kind, argument, &aggregate}; };
  switch (aggregate.op) {
    case Op::sum:
      return {sum_part(aggregate, argument)};
    case Op::wrapping_sum:
      return {part(Part::wrapping_sum)};
    case Op::min:
      return {part(Part::lowest)};
    case Op::max:
      return {part(Part::highest)};
    case Op::mean:
      return {part(Part::count), sum_part(aggregate, argument)};
    case Op::variance: {
      const Value alone =
          graph.call(ty::wide, "two_doubles", {as_double(argument), graph.constant(ty::f64, 0)});
      return {part(Part::count), {Part::spread, {units_type(), alone, argument.valid}, &aggregate}};
    }
    default:
      return {part(Part::count)};
  }
}

Cell finish(Lowering& lowering, const Syntax& aggregate, const Type& argument, const Type& result,
            std::span<const Cell>& parts) {
  const std::size_t count = aggregate.op == Op::variance || aggregate.op == Op::mean ? 2 : 1;
  const std::span<const Cell> own = parts.first(count);
  parts = parts.subspan(count);
  const Cell& first = own.front();
  switch (aggregate.op) {
    case Op::sum: {
      if (result.kind() == Kind::floating) return first;
      const auto [total, fits] = Exact{first}.as(result);
      return {result, lowering.checked(total, fits, {Fault::overflow, &aggregate, {}, result}),
              first.valid};
    }
    case Op::wrapping_sum:
      return {result, first.value.as(held_as(result)), first.valid};
    case Op::mean: {
      Cell total = own[1];
      if (total.type.kind() == Kind::decimal)
        total.type = Type::decimal(most_digits, argument.scale());
      return {result, as_double(total) / as_double(first), total.valid};
    }
    case Op::variance:
      return {result,
              lowering.graph().call(ty::f64, "variance_of", {as_double(first), own[1].value}),
              first.value.like(1) < first.value};
    case Op::min:
    case Op::max:
      return first;
    default:
      return {result, first.value, lowering.graph().truth(true)};
  }
}

}  // namespace clrt::detail
