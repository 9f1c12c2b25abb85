#include <algorithm>
#include <array>

#include "query/lower/numbers.hpp"

namespace clrt::detail {
namespace {

using Bound = Exact::Bound;

constexpr Bound long_limit = Bound{1} << 63U;
/// Bounds go no higher. A result that has this one may have overflowed.
constexpr Bound wide_limit = Bound{1} << 127U;

Bound sum_of(Bound one, Bound other) { return one + std::min(other, wide_limit - one); }

Bound product_of(Bound one, Bound other) {
  Bound product = 0;
  return __builtin_mul_overflow(one, other, &product) ? wide_limit : std::min(product, wide_limit);
}

}  // namespace

Exact::Exact(Value value)
    : Exact(value, value.type() == ty::wide ? wide_limit : long_limit, true,
            value.graph().truth(true)) {}

Exact::Exact(const Cell& cell) : Exact(cell.value) {
  if (cell.type.kind() == Kind::decimal) {
    bound_ = power_of_ten(cell.type.precision()) - 1;
    return;
  }
  const ColumnType number = cell.type.number();
  may_be_negative_ = is_signed_integer(number);
  const Bound values = Bound{1} << 8 * element_size(number);
  bound_ = may_be_negative_ ? values / 2 : values - 1;
  value_ = number == ColumnType::uint64
               ? graph().call(ty::wide, "wide", {value_, graph().constant(ty::i64, 0)})
               : value_.as(ty::i64);
}

Exact Exact::constant(Int128 value) const {
  const auto low = static_cast<std::uint64_t>(value);
  const Value held =
      value == static_cast<std::int64_t>(value)
          ? graph().constant(ty::i64, low)
          : graph().call(ty::wide, "wide",
                         {graph().constant(ty::u64, low),
                          graph().constant(ty::i64, static_cast<std::uint64_t>(value >> 64U))});
  return {held, static_cast<Bound>(value < 0 ? -value : value), value < 0, graph().truth(true)};
}

Value Exact::as_wide() const {
  return is_wide() ? value_ : graph().call(ty::wide, "wide_of", {value_});
}

Value Exact::as_long() const {
  return is_wide() ? graph().call(ty::u64, "wide_low", {value_}).as(ty::i64) : value_;
}

Exact Exact::operator+(const Exact& other) const {
  const Bound bound = sum_of(bound_, other.bound_);
  const bool negative = may_be_negative_ || other.may_be_negative_;
  Value fits = fits_ & other.fits_;
  if (bound < long_limit) return {as_long() + other.as_long(), bound, negative, fits};
  const std::array operands{as_wide(), other.as_wide()};
  if (bound == wide_limit) fits = fits & !graph().call(ty::boolean, "wide_add_overflows", operands);
  return {graph().call(ty::wide, "wide_add", operands), bound, negative, fits};
}

Exact Exact::operator-() const {
  return {bound_ < long_limit ? -as_long() : graph().call(ty::wide, "wide_negate", {as_wide()}),
          bound_, true, fits_};
}

Exact Exact::operator*(const Exact& other) const {
  const Bound bound = product_of(bound_, other.bound_);
  const bool negative = may_be_negative_ || other.may_be_negative_;
  Value fits = fits_ & other.fits_;
  if (bound < long_limit) return {as_long() * other.as_long(), bound, negative, fits};
  if (!is_wide() && !other.is_wide()) {
    return {graph().call(ty::wide, "wide_product", {value_, other.value_}), bound, negative, fits};
  }
  const std::array operands{as_wide(), other.as_wide()};
  if (bound == wide_limit)
    fits = fits & !graph().call(ty::boolean, "wide_multiply_overflows", operands);
  return {graph().call(ty::wide, "wide_multiply", operands), bound, negative, fits};
}

Exact Exact::times(Int128 factor) const { return factor == 1 ? *this : *this* constant(factor); }

Exact Exact::divided(const Exact& divisor, Rounding rounding) const {
  constexpr std::array names{"HALF_AWAY", "HALF_EVEN", "DOWN", "TOWARDS_ZERO"};  // of query/wide.cl
  const Value mode = graph().symbol(ty::u32, names.at(static_cast<std::size_t>(rounding)));
  const Value quotient =
      std::max(bound_, divisor.bound_) < long_limit
          ? graph().call(ty::i64, "long_divide", {as_long(), divisor.as_long(), mode})
          : graph().call(ty::wide, "wide_divide", {as_wide(), divisor.as_wide(), mode});
  return {quotient, bound_, may_be_negative_ || divisor.may_be_negative_, fits_ & divisor.fits_};
}

Exact Exact::over(Int128 divisor, Rounding rounding) const {
  Exact quotient = divided(constant(divisor), rounding);
  quotient.bound_ = sum_of(bound_ / divisor, 1);
  return quotient;
}

Exact Exact::remainder(const Exact& divisor) const {
  const Value rest = std::max(bound_, divisor.bound_) < long_limit
                         ? graph().call(ty::i64, "long_remainder", {as_long(), divisor.as_long()})
                         : graph().call(ty::wide, "wide_remainder", {as_wide(), divisor.as_wide()});
  return {rest, std::min(bound_, divisor.bound_), may_be_negative_, fits_ & divisor.fits_};
}

Exact Exact::magnitude() const {
  const Exact negated = -*this;
  return {choose(is_negative(), negated.value_, negated.is_wide() ? as_wide() : as_long()), bound_,
          false, fits_};
}

Value Exact::is_zero() const { return equals(constant(0)); }

Value Exact::is_negative() const {
  return may_be_negative_ ? is_less(constant(0)) : graph().truth(false);
}

Value Exact::equals(const Exact& other) const {
  if (!is_wide() && !other.is_wide()) return value_ == other.value_;
  return graph().call(ty::boolean, "wide_equal", {as_wide(), other.as_wide()}) & fits_ &
         other.fits_;
}

Value Exact::is_less(const Exact& other) const {
  if (!is_wide() && !other.is_wide()) return value_ < other.value_;
  return graph().call(ty::boolean, "wide_less", {as_wide(), other.as_wide()});
}

Checked Exact::as(const Type& type) const {
  Int128 highest = power_of_ten(type.precision()) - 1;
  Int128 lowest = -highest;
  if (type.kind() != Kind::decimal) {
    const bool is_signed = is_signed_integer(type.number());
    highest = (Int128{1} << (8 * element_size(type.number()) - (is_signed ? 1 : 0))) - 1;
    lowest = is_signed ? -highest - 1 : 0;
  }
  const bool is_sure = bound_ <= static_cast<Bound>(highest) && (lowest < 0 || !may_be_negative_);
  const Value value = detail::is_wide(type) ? as_wide() : as_long().as(held_as(type));
  if (is_sure) return {value, fits_};
  // An integer fits if it comes back as it was.
  if (type.kind() != Kind::decimal) return {value, fits_ & equals(Exact{Cell{type, value}})};
  return {value, fits_ & !is_less(constant(lowest)) & !constant(highest).is_less(*this)};
}

}  // namespace clrt::detail
