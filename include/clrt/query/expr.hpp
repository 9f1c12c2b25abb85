// Expressions over the columns of a query. Writing one computes nothing. They follow SQL: an
// operation on a null gives a null, and overflow or a division by zero is an error of `run`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrt/query/type.hpp"

namespace clrt {

namespace detail {
struct Internals;
struct Syntax;
}  // namespace detail

namespace query {

/// A number, a bool or a text converts to a literal. Whatever makes an expression throws
/// InvalidArgument if it would nest more than 256 deep, or have more than 4000 terms.
class Expr {
 public:
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  Expr(Number number)
      : Expr(std::is_same_v<Number, bool> ? Type::boolean() : detail::number_type<Number>(),
             std::is_integral_v<Number> ? static_cast<std::uint64_t>(number) : 0,
             static_cast<double>(number)) {}
  Expr(std::string_view text);
  Expr(const std::string& text) : Expr(std::string_view{text}) {}
  Expr(const char* text) : Expr(std::string_view{text}) {}

  /// Names the column that it makes. Otherwise that has the name of the column that it is, or its
  /// own text.
  Expr as(std::string name) const;

  Expr is_null() const;
  /// Both ends count.
  Expr between(const Expr& lowest, const Expr& highest) const;
  /// `literals` may be any number, of one kind.
  Expr is_in(const std::vector<Expr>& literals) const;
  Expr is_in(std::initializer_list<Expr> literals) const { return is_in(std::vector(literals)); }
  template <class T>
  Expr is_in(const std::vector<T>& literals) const {
    return is_in(std::vector<Expr>(literals.begin(), literals.end()));
  }
  /// Between numbers and booleans, between dates and timestamps, and between those and the integers
  /// that they are stored as. It rounds to nearest with halves away from 0, but times round down.
  Expr cast(const Type& type) const;

  /// Of strings.
  Expr starts_with(const Expr& prefix) const;
  Expr ends_with(const Expr& suffix) const;
  Expr contains(const Expr& part) const;
  /// In `pattern`, `%` stands for any text and `_` for any one character.
  Expr like(const Expr& pattern) const;
  /// Counts characters, from 0.
  Expr substring(std::size_t first, std::size_t count = SIZE_MAX) const;

 private:
  friend detail::Internals;

  Expr() = default;
  Expr(const Type& type, std::uint64_t integer, double real);

  std::shared_ptr<const detail::Syntax> state_;
};

std::string to_string(const Expr& expression);

Expr col(std::string name);
Expr null();
/// These throw InvalidArgument for a day that does not exist, or a text that is no such number.
Expr date(int year, int month, int day);
Expr timestamp(std::int64_t units, TimeUnit unit, std::string zone = {});
Expr decimal(std::string_view digits);

Expr operator+(const Expr& left, const Expr& right);
Expr operator-(const Expr& left, const Expr& right);
Expr operator*(const Expr& left, const Expr& right);
/// Of two integers, these round towards 0, as in C.
Expr operator/(const Expr& left, const Expr& right);
Expr operator%(const Expr& left, const Expr& right);
Expr operator-(const Expr& operand);
Expr abs(const Expr& operand);

/// The first two go to the nearest, and differ in where a half goes: away from 0, or to even.
enum class Rounding : std::uint8_t { half_away, half_even, down, towards_zero };
/// To so many digits after the point.
Expr round(const Expr& operand, int digits = 0, Rounding rounding = Rounding::half_away);
/// Of integers or decimals: the exact quotient, rounded once. Two integers give an integer if
/// `digits` is 0.
Expr quotient(const Expr& left, const Expr& right, int digits, Rounding rounding);
/// Within `operand`, integers and decimals wrap round instead of overflowing.
Expr wrapping(const Expr& operand);

/// NaN equals NaN, and is above every other number.
Expr operator==(const Expr& left, const Expr& right);
Expr operator!=(const Expr& left, const Expr& right);
Expr operator<(const Expr& left, const Expr& right);
Expr operator<=(const Expr& left, const Expr& right);
Expr operator>(const Expr& left, const Expr& right);
Expr operator>=(const Expr& left, const Expr& right);

/// In these, an operand raises no error where those before it have settled the result.
Expr operator&&(const Expr& left, const Expr& right);
Expr operator||(const Expr& left, const Expr& right);
Expr operator!(const Expr& operand);
Expr when(const Expr& condition, const Expr& then, const Expr& otherwise = null());
Expr coalesce(const std::vector<Expr>& candidates);

/// Of a date, or of a timestamp that has no zone or is in UTC.
Expr year(const Expr& time);
Expr month(const Expr& time);
Expr day(const Expr& time);

/// Calls the function `name` of `source`, which is OpenCL C and is trusted as a kernel is. It gets
/// each argument in its stored form, or as a String, and is not called if one is null. It returns
/// the stored form of `result`. Decimals have at most 18 digits, and `result` is no string.
Expr call(std::string_view source, std::string_view name, const Type& result,
          const std::vector<Expr>& arguments);

/// One value for each group. Nulls are skipped, and all but the counts give null for no values.
class Aggregate {
 public:
  /// Names the column that it makes. Otherwise that has its text, such as "sum(price)".
  Aggregate as(std::string name) const;

 private:
  friend detail::Internals;
  Aggregate() = default;

  std::shared_ptr<const detail::Syntax> state_;
};

/// Of rows, of values, and of different values.
Aggregate count();
Aggregate count(const Expr& value);
Aggregate count_distinct(const Expr& value);
/// An int64 or a uint64, a decimal of 38 digits, or a float64. It is an error if the total
/// overflows.
Aggregate sum(const Expr& value);
/// Of integers, modulo 2^64.
Aggregate wrapping_sum(const Expr& value);
Aggregate min(const Expr& value);
Aggregate max(const Expr& value);
/// These two are float64. The variance is that of a sample, and null for a single value.
Aggregate mean(const Expr& value);
Aggregate variance(const Expr& value);

}  // namespace query
}  // namespace clrt
