#include "query/lower/numbers.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>

namespace clrt::detail {
namespace {

bool is_real(const Type& type) { return type.kind() == Kind::floating; }

Value double_constant(Graph& graph, double value) {
  return graph.call(ty::f64, "as_double",
                    {graph.constant(ty::u64, std::bit_cast<std::uint64_t>(value))});
}

/// The units of a type in one whole: the nearest double, and what that lacks.
std::pair<Value, Value> scale_of(Graph& graph, const Type& type) {
  const Int128 scale = power_of_ten(type.scale());
  const auto high = static_cast<double>(scale);
  return {double_constant(graph, high),
          double_constant(graph, static_cast<double>(scale - static_cast<Int128>(high)))};
}

Value as_double(const Cell& cell) {
  if (cell.type.kind() != Kind::decimal) return cell.value.as(ty::f64);
  const auto [high, low] = scale_of(cell.graph(), cell.type);
  const Exact units{cell};
  if (cell.type.precision() <= DBL_DIG) return units.as_long().as(ty::f64) / high;
  return cell.graph().call(ty::f64, "decimal_to_double", {units.as_wide(), high, low});
}

/// The stored units of a type in one whole, or in one day.
Int128 resolution_of(const Type& type) {
  return is_time(type) ? units_in_day(type) : power_of_ten(type.scale());
}

/// In the units of the finer of two types.
Exact aligned(const Cell& cell, const Type& other) {
  const Int128 own = resolution_of(cell.type);
  const bool is_coarser = is_time(cell.type) == is_time(other) && own < resolution_of(other);
  return Exact{cell}.times(is_coarser ? resolution_of(other) / own : 1);
}

Checked real_to_exact(const Cell& cell, const Type& to) {
  Graph& graph = cell.graph();
  const auto [high, low] = scale_of(graph, to);
  const Value real = as_double(cell);
  const Value units =
      to.scale() == 0
          ? graph.call(ty::wide, "wide_of_double", {graph.call(ty::f64, "round", {real})})
          : graph.call(ty::wide, "decimal_of_double", {real, high, low});
  const Checked result = Exact{units}.as(to);
  const Value magnitude = graph.call(ty::f64, "fabs", {real}) * high;
  return {result.value, result.fits & (magnitude < double_constant(graph, 0x1p127))};
}

/// Whether converting it to a double may round it.
bool outruns_double(const Type& type) {
  return type.kind() == Kind::integer && element_size(type.number()) == 8;
}

Exact whole_number(const Cell& cell) {
  if (!is_real(cell.type)) return Exact{cell};
  return Exact{cell.graph().call(ty::wide, "wide_of_double", {as_double(cell)})};
}

/// Both as floats, in double precision unless both have single.
std::pair<Value, Value> as_reals(const Cell& left, const Cell& right) {
  if (left.type == right.type) return {left.value, right.value};
  return {as_double(left), as_double(right)};
}

/// Whether the values can be compared as they stand.
bool are_alike(const Cell& left, const Cell& right) {
  return left.value.type() == right.value.type() && left.value.type() != ty::wide &&
         resolution_of(left.type) == resolution_of(right.type);
}

Value is_nan(Value real) { return real != real; }  // NOLINT(misc-redundant-expression)

}  // namespace

Checked convert(const Cell& cell, const Type& to) {
  Graph& graph = cell.graph();
  const Type& from = cell.type;
  if (from == to) return {cell.value, graph.truth(true)};
  if (from.kind() == Kind::null || to.kind() == Kind::null)
    return {null_cell(graph, to).value, graph.truth(true)};
  if (is_real(to)) {
    return {(from.kind() == Kind::decimal ? as_double(cell) : cell.value).as(held_as(to)),
            graph.truth(true)};
  }
  if (to.kind() == Kind::boolean) {
    return {is_real(from) ? cell.value != cell.value.like(0) : !Exact{cell}.is_zero(),
            graph.truth(true)};
  }
  if (is_real(from)) return real_to_exact(cell, to);
  if (is_time(from) == is_time(to) && resolution_of(from) > resolution_of(to)) {
    return Exact{cell}
        .over(resolution_of(from) / resolution_of(to),
              is_time(to) ? Rounding::down : Rounding::half_away)
        .as(to);
  }
  return aligned(cell, to).as(to);
}

Checked divide(const Cell& left, const Cell& right, const Type& result, Rounding rounding) {
  const int shift = result.scale() - left.type.scale() + right.type.scale();
  return Exact{left}
      .times(power_of_ten(std::max(shift, 0)))
      .divided(Exact{right}.times(power_of_ten(std::max(-shift, 0))), rounding)
      .as(result);
}

Checked calculate(Op op, const Cell& left, const Cell& right, const Type& result) {
  Graph& graph = left.graph();
  if (is_real(result)) {
    const auto [a, b] = as_reals(left, right);
    const std::string_view symbol = op == Op::add        ? "+"
                                    : op == Op::subtract ? "-"
                                    : op == Op::multiply ? "*"
                                                         : "/";
    return {op == Op::remainder ? graph.call(a.type(), "fmod", {a, b}) : a.infix(symbol, b),
            graph.truth(true)};
  }
  if (op == Op::multiply) return (Exact{left} * Exact{right}).as(result);
  if (op == Op::divide) {
    const bool rounds = left.type.kind() == Kind::decimal || right.type.kind() == Kind::decimal;
    return divide(left, right, result, rounds ? Rounding::half_away : Rounding::towards_zero);
  }
  const Exact a = aligned(left, right.type);
  const Exact b = aligned(right, left.type);
  return (op == Op::add ? a + b : op == Op::subtract ? a + -b : a.remainder(b)).as(result);
}

Value numbers_equal(const Cell& left, const Cell& right) {
  if (is_real(left.type) || is_real(right.type)) {
    const auto [a, b] = as_reals(left, right);
    if (outruns_double(left.type) || outruns_double(right.type)) {
      return (a == b) & whole_number(left).equals(whole_number(right));
    }
    return (a == b) | (is_nan(a) & is_nan(b));
  }
  if (are_alike(left, right)) return left.value == right.value;
  return aligned(left, right.type).equals(aligned(right, left.type));
}

Value number_is_less(const Cell& left, const Cell& right) {
  if (is_real(left.type) || is_real(right.type)) {
    const auto [a, b] = as_reals(left, right);
    const Value less = (a < b) | (is_nan(b) & !is_nan(a));
    if (!outruns_double(left.type) && !outruns_double(right.type)) return less;
    return less | ((a == b) & whole_number(left).is_less(whole_number(right)));
  }
  if (are_alike(left, right)) return left.value < right.value;
  // A side that overflows as it is aligned lies beyond the other.
  const Exact a = aligned(left, right.type);
  const Exact b = aligned(right, left.type);
  return choose(!a.fits(), Exact{left}.is_negative(),
                choose(!b.fits(), !Exact{right}.is_negative(), a.is_less(b)));
}

std::size_t identity_width(const Cell& cell) noexcept {
  if (cell.dictionary) return 32;
  return cell.type.kind() == Kind::boolean ? 1 : 8 * element_size(cell.type.number());
}

Value identity_bits(const Cell& cell) {
  Graph& graph = cell.graph();
  if (cell.dictionary) return cell.value.as(ty::u64);
  const std::size_t bytes = element_size(cell.type.number());
  const ClType bits = cl_type(unsigned_type(bytes));
  if (!is_real(cell.type)) return cell.value.as(bits).as(ty::u64);
  return graph.call(ty::u64, "canonical_float",
                    {graph.call(bits, bytes == 4 ? "as_uint" : "as_ulong", {cell.value}),
                     graph.constant(ty::i32, bytes)});
}

Value from_identity_bits(Value bits, const Cell& like) {
  const ClType type = like.value.type();
  if (!is_real(like.type)) return bits.as(type);
  return type == ty::f32 ? bits.graph().call(type, "as_float", {bits.as(ty::u32)})
                         : bits.graph().call(type, "as_double", {bits});
}

}  // namespace clrt::detail
