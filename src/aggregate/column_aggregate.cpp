#include "aggregate/column_aggregate.hpp"

#include <algorithm>

#include "codegen/column_input.hpp"

namespace clrt::detail {

ColumnAggregate::ColumnAggregate(Kind kind, const Column& values)
    : validity_(values.validity()), result_type_(values.type()) {
  switch (kind) {
    case count:
      define_count();
      break;
    case first_row:
      define_first_row();
      break;
    case sum:
      define_sum(values);
      break;
    case min:
    case max:
      define_extreme(values, kind == min);
  }
}

void ColumnAggregate::define(Value state_of_row, Value combined, Value result) {
  glue_.define("State state_of(Inputs in, uint row)", state_of_row);
  glue_.define("State combine(State one, State other)", combined);
  glue_.define("Result result_of(Inputs in, State state)", result);
}

void ColumnAggregate::define_count() {
  state_type_ = result_type_ = ColumnType::uint32;
  define(graph_.constant(ty::u32, 1), state("one") + state("other"), state("state"));
}

void ColumnAggregate::define_first_row() {
  state_type_ = result_type_ = ColumnType::uint32;
  operation_ = GroupStates::maximum;
  const Value flip = graph_.constant(ty::u32, UINT32_MAX);
  define(row() ^ flip, graph_.call(ty::u32, "max", {state("one"), state("other")}),
         state("state") ^ flip);
}

void ColumnAggregate::define_sum(const Column& values) {
  const Value one = state("one");
  const Value other = state("other");
  if (is_integer(values.type())) {
    result_type_ = type_with(traits_of(values.type()).family, 8);
    return define(value_at(values, row(), "values").as(ty::u64), one + other, state("state"));
  }
  operation_.reset();
  const Value bits = bits_at(values, row(), "values").as(ty::u64);
  if (values.type() == ColumnType::float32) {
    glue_.include("aggregate/float_pair.cl");
    return define(bits, graph_.call(ty::u64, "add_float_pairs", {one, other}),
                  state("state").as(ty::u32));
  }
  const Value total =
      graph_.call(ty::f64, "as_double", {one}) + graph_.call(ty::f64, "as_double", {other});
  define(bits, graph_.call(ty::u64, "as_ulong", {total}), state("state"));
}

// Every extreme is the maximum of unsigned integers, once some of their bits are flipped.
void ColumnAggregate::define_extreme(const Column& values, bool lowest) {
  const std::size_t bytes = element_size(values.type());
  operation_ = GroupStates::maximum;
  state_type_ = unsigned_type(std::max<std::size_t>(bytes, 4));
  const ClType type = cl_type(state_type_);
  const std::uint64_t sign =
      is_signed_integer(values.type()) ? std::uint64_t{1} << (8 * bytes - 1) : 0;
  const Value flip = graph_.number(state_type_, lowest ? ~sign : sign, "flip");
  const auto if_float = [&](std::string_view function, Value bits) {
    if (!is_floating(values.type())) return bits.as(type);
    return graph_.call(ty::u64, function, {bits, graph_.constant(ty::i32, bytes)}).as(type);
  };
  glue_.include("aggregate/order.cl");
  define(if_float("float_rank", bits_at(values, row(), "values")) ^ flip,
         graph_.call(type, "max", {state("one"), state("other")}),
         if_float("float_of_rank", state("state") ^ flip));
}

}  // namespace clrt::detail
