// Arithmetic, comparison and conversion of everything but strings. These ignore validity.
#pragma once

#include "query/lower/cell.hpp"
#include "query/plan/syntax.hpp"

namespace clrt::detail {

using query::Rounding;

/// A stored integer, in a long where its type shows that this has room, and otherwise in a Wide.
/// So most operations need no test for overflow, and those that do need one comparison.
class Exact {
 public:
  __extension__ using Bound = unsigned __int128;

  explicit Exact(const Cell& cell);
  /// Of a long or a Wide that may be any.
  explicit Exact(Value value);

  Exact operator+(const Exact& other) const;
  Exact operator-() const;
  Exact operator*(const Exact& other) const;
  Exact times(Int128 factor) const;
  /// These give 0 for a divisor of 0.
  Exact divided(const Exact& divisor, Rounding rounding) const;
  Exact over(Int128 divisor, Rounding rounding) const;
  Exact remainder(const Exact& divisor) const;
  Exact magnitude() const;

  Value is_zero() const;
  Value is_negative() const;
  Value equals(const Exact& other) const;
  Value is_less(const Exact& other) const;

  /// As `type` is held, wrapping round.
  Checked as(const Type& type) const;
  Value as_long() const;
  Value as_wide() const;
  /// Whether 128 bits have been enough so far.
  Value fits() const noexcept { return fits_; }
  /// No value is larger than this, or below its negative.
  Bound bound() const noexcept { return bound_; }
  bool is_wide() const noexcept { return value_.type() == ty::wide; }

 private:
  Exact(Value value, Bound bound, bool may_be_negative, Value fits)
      : value_(value), bound_(bound), may_be_negative_(may_be_negative), fits_(fits) {}
  Exact constant(Int128 value) const;
  Graph& graph() const noexcept { return value_.graph(); }

  Value value_;
  Bound bound_;
  bool may_be_negative_ = true;
  Value fits_;
};

Checked convert(const Cell& cell, const Type& to);
/// Of integers or decimals, to the scale of `result`. The divisor may be 0.
Checked divide(const Cell& left, const Cell& right, const Type& result, Rounding rounding);
/// `op` is one of the five with two operands. The divisor may be 0.
Checked calculate(Op op, const Cell& left, const Cell& right, const Type& result);
Value numbers_equal(const Cell& left, const Cell& right);
Value number_is_less(const Cell& left, const Cell& right);

/// A ulong that is equal where values of one type are, in the low `identity_width` bits. Not for
/// wide decimals.
Value identity_bits(const Cell& cell);
std::size_t identity_width(const Cell& cell) noexcept;
/// The value that has them.
Value from_identity_bits(Value bits, const Cell& like);

}  // namespace clrt::detail
