// Questions about a query's types.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "clrt/query/type.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {

using query::Type;
using Kind = Type::Kind;

constexpr int most_digits = 38;
/// Of a decimal that is held in 64 bits.
constexpr int long_digits = 18;

constexpr Int128 power_of_ten(int exponent) noexcept {
  Int128 power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

inline bool is_exact(const Type& type) noexcept {
  return type.kind() == Kind::integer || type.kind() == Kind::decimal;
}
inline bool is_numeric(const Type& type) noexcept {
  return is_exact(type) || type.kind() == Kind::floating;
}
inline bool is_time(const Type& type) noexcept {
  return type.kind() == Kind::date || type.kind() == Kind::timestamp;
}
inline bool is_wide(const Type& type) noexcept { return type.precision() > long_digits; }

/// An integer as the decimal that holds all of its values. A decimal stays as it is.
Type as_decimal(const Type& type);
/// Of a date or a timestamp.
std::int64_t units_in_day(const Type& time) noexcept;
/// The type that values of both become when they meet in one column, if there is one.
std::optional<Type> common_type(const Type& one, const Type& other);

}  // namespace clrt::detail
