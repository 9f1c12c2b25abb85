#include "clrt/query/expr.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>

#include "clrt/runtime/error.hpp"
#include "query/plan/syntax.hpp"
#include "query/table/stored.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt::query {

using detail::concat;
using detail::Int128;
using detail::Op;
using detail::Syntax;
using detail::syntax_of;

namespace {

Syntax::Pointer node(Syntax syntax, const std::vector<Expr>& operands) {
  for (const Expr& operand : operands) syntax.operands.push_back(syntax_of(operand));
  return finished(std::move(syntax));
}

Expr make(Syntax syntax, const std::vector<Expr>& operands = {}) {
  return expression_of(node(std::move(syntax), operands));
}

Syntax rounded(Op op, int digits, Rounding rounding) {
  if (digits < 0 || digits > detail::most_digits) {
    throw InvalidArgument("round", concat("it takes 0 to 38 digits, not ", digits));
  }
  if (rounding > Rounding::towards_zero) throw InvalidArgument("round", "that is no Rounding");
  return {.op = op, .integer = digits, .rounding = rounding};
}

Aggregate aggregate_of(Op op, const std::vector<Expr>& operands) {
  return detail::Internals::wrap<Aggregate>(node({op}, operands));
}

Syntax::Pointer with_alias(Syntax syntax, std::string name) {
  syntax.alias = std::move(name);
  return std::make_shared<const Syntax>(std::move(syntax));
}

/// A literal as the list's type holds it. Both zeros have one pattern, and so do all NaNs, as after
/// canonical_float.
std::int64_t listed_bits(const Syntax& literal, const Type& type) {
  if (type.kind() != Type::Kind::floating) {
    const Int128 factor = detail::is_time(type)
                              ? detail::units_in_day(type) / detail::units_in_day(literal.type)
                              : detail::power_of_ten(type.scale() - literal.type.scale());
    const Int128 units = literal.integer;
    if (type != ColumnType::uint64 && (units > INT64_MAX / factor || units < INT64_MIN / factor)) {
      throw InvalidArgument("is_in", concat(text_of(literal), " needs more than 64 bits as ",
                                            to_string(type), "; use ||, or a semi join"));
    }
    return static_cast<std::int64_t>(units * factor);
  }
  const double real = literal.type.kind() == Type::Kind::floating
                          ? literal.real
                          : detail::real_value(literal.integer, literal.type);
  if (std::isnan(real)) return std::bit_cast<std::int64_t>(HUGE_VAL) + 1;
  return real == 0 ? 0 : std::bit_cast<std::int64_t>(real);
}

Type type_of_list(const std::vector<Expr>& literals) {
  Type type;
  for (const Expr& literal : literals) {
    const Syntax& item = *syntax_of(literal);
    if (item.op != Op::literal)
      throw InvalidArgument("is_in", text_of(item) + " is no literal; use ||, or a semi join");
    const std::optional<Type> common = detail::common_type(type, item.type);
    if (!common)
      throw InvalidArgument(
          "is_in", concat("the list mixes ", to_string(type), " and ", to_string(item.type)));
    type = *common;
  }
  if (type.kind() == Type::Kind::floating) return ColumnType::float64;
  return type;
}

}  // namespace

Expr::Expr(const Type& type, std::uint64_t integer, double real) {
  const bool is_signed = detail::is_signed_integer(type.number());
  state_ = finished(
      Syntax{.op = Op::literal,
             .type = type,
             .integer = is_signed ? Int128{static_cast<std::int64_t>(integer)} : Int128{integer},
             .real = real});
}

Expr::Expr(std::string_view text)
    : state_(finished(
          Syntax{.op = Op::literal,
                 .type = Type::string(),
                 .words = std::make_shared<detail::Dictionary>(std::vector{std::string{text}})})) {}

Expr Expr::as(std::string name) const {
  return expression_of(with_alias(*syntax_of(*this), std::move(name)));
}

Aggregate Aggregate::as(std::string name) const {
  return detail::Internals::wrap<Aggregate>(with_alias(*syntax_of(*this), std::move(name)));
}

std::string to_string(const Expr& expression) { return text_of(*syntax_of(expression)); }

Expr col(std::string name) { return make({.op = Op::column, .name = std::move(name)}); }

Expr null() { return make({Op::literal}); }

Expr date(int year, int month, int day) {
  using namespace std::chrono;
  const year_month_day civil = std::chrono::year{year} / month / day;
  if (!civil.ok() || int{civil.year()} != year || std::max(month, day) > 31 ||
      std::min(month, day) < 1) {
    throw InvalidArgument("make a date", concat("there is no day ", year, '-', month, '-', day));
  }
  return make({.op = Op::literal,
               .type = Type::date(),
               .integer = sys_days{civil}.time_since_epoch().count()});
}

Expr timestamp(std::int64_t units, TimeUnit unit, std::string zone) {
  return make(
      {.op = Op::literal, .type = Type::timestamp(unit, std::move(zone)), .integer = units});
}

Expr decimal(std::string_view digits) {
  std::string plain{digits.substr(digits.starts_with('-') || digits.starts_with('+') ? 1 : 0)};
  const std::size_t point = std::min(plain.find('.'), plain.size());
  plain.erase(point, 1);
  const std::size_t scale = plain.size() - point;
  const std::size_t precision = std::max(
      {plain.size() - std::min(plain.find_first_not_of('0'), plain.size()), scale, std::size_t{1}});
  if (plain.empty() || plain.find_first_not_of("0123456789") != std::string::npos ||
      precision > detail::most_digits) {
    throw InvalidArgument(
        "make a decimal",
        concat("'", digits, "' is not a number of at most 38 digits, such as -12.50"));
  }
  Int128 value = 0;
  for (const char digit : plain) value = 10 * value + (digit - '0');
  return make({.op = Op::literal,
               .type = Type::decimal(static_cast<int>(precision), static_cast<int>(scale)),
               .integer = digits.starts_with('-') ? -value : value});
}

Expr Expr::is_in(const std::vector<Expr>& literals) const {
  Syntax syntax{.op = Op::is_in, .type = type_of_list(literals)};
  std::vector<std::int64_t> values;
  std::vector<std::string> words;
  for (const Expr& literal : literals) {
    const Syntax& item = *syntax_of(literal);
    if (item.words) {
      words.push_back(item.words->words().front());
    } else if (item.type.kind() != Type::Kind::null) {
      values.push_back(listed_bits(item, syntax.type));
    }
  }
  std::ranges::sort(values);
  syntax.list = std::make_shared<detail::LiteralList>(
      values, values.size() + words.size() != literals.size());
  if (!words.empty()) syntax.words = std::make_shared<detail::Dictionary>(std::move(words));
  return make(std::move(syntax), {*this});
}

Expr Expr::is_null() const { return make({Op::is_null}, {*this}); }
Expr Expr::between(const Expr& lowest, const Expr& highest) const {
  return *this >= lowest && *this <= highest;
}
Expr Expr::cast(const Type& type) const { return make({.op = Op::cast, .type = type}, {*this}); }
Expr Expr::starts_with(const Expr& prefix) const {
  return make({Op::starts_with}, {*this, prefix});
}
Expr Expr::ends_with(const Expr& suffix) const { return make({Op::ends_with}, {*this, suffix}); }
Expr Expr::contains(const Expr& part) const { return make({Op::contains}, {*this, part}); }
Expr Expr::like(const Expr& pattern) const { return make({Op::like}, {*this, pattern}); }
Expr Expr::substring(std::size_t first, std::size_t count) const {
  return make({.op = Op::substring, .integer = first, .count = count}, {*this});
}

Expr operator+(const Expr& left, const Expr& right) { return make({Op::add}, {left, right}); }
Expr operator-(const Expr& left, const Expr& right) { return make({Op::subtract}, {left, right}); }
Expr operator*(const Expr& left, const Expr& right) { return make({Op::multiply}, {left, right}); }
Expr operator/(const Expr& left, const Expr& right) { return make({Op::divide}, {left, right}); }
Expr operator%(const Expr& left, const Expr& right) { return make({Op::remainder}, {left, right}); }
Expr operator-(const Expr& operand) { return make({Op::negate}, {operand}); }
Expr abs(const Expr& operand) { return make({Op::abs}, {operand}); }
Expr wrapping(const Expr& operand) { return make({Op::wrapping}, {operand}); }

Expr round(const Expr& operand, int digits, Rounding rounding) {
  return make(rounded(Op::round, digits, rounding), {operand});
}
Expr quotient(const Expr& left, const Expr& right, int digits, Rounding rounding) {
  return make(rounded(Op::quotient, digits, rounding), {left, right});
}

Expr operator==(const Expr& left, const Expr& right) { return make({Op::equal}, {left, right}); }
Expr operator!=(const Expr& left, const Expr& right) {
  return make({Op::not_equal}, {left, right});
}
Expr operator<(const Expr& left, const Expr& right) { return make({Op::less}, {left, right}); }
Expr operator<=(const Expr& left, const Expr& right) {
  return make({Op::less_equal}, {left, right});
}
Expr operator>(const Expr& left, const Expr& right) { return make({Op::greater}, {left, right}); }
Expr operator>=(const Expr& left, const Expr& right) {
  return make({Op::greater_equal}, {left, right});
}

Expr operator&&(const Expr& left, const Expr& right) { return make({Op::both}, {left, right}); }
Expr operator||(const Expr& left, const Expr& right) { return make({Op::either}, {left, right}); }
Expr operator!(const Expr& operand) { return make({Op::opposite}, {operand}); }
Expr when(const Expr& condition, const Expr& then, const Expr& otherwise) {
  return make({Op::when}, {condition, then, otherwise});
}
Expr coalesce(const std::vector<Expr>& candidates) { return make({Op::coalesce}, candidates); }

Expr year(const Expr& time) { return make({Op::year}, {time}); }
Expr month(const Expr& time) { return make({Op::month}, {time}); }
Expr day(const Expr& time) { return make({Op::day}, {time}); }

Aggregate count() { return aggregate_of(Op::count_rows, {}); }
Aggregate count(const Expr& value) { return aggregate_of(Op::count, {value}); }
Aggregate count_distinct(const Expr& value) { return aggregate_of(Op::count_distinct, {value}); }
Aggregate sum(const Expr& value) { return aggregate_of(Op::sum, {value}); }
Aggregate wrapping_sum(const Expr& value) { return aggregate_of(Op::wrapping_sum, {value}); }
Aggregate min(const Expr& value) { return aggregate_of(Op::min, {value}); }
Aggregate max(const Expr& value) { return aggregate_of(Op::max, {value}); }
Aggregate mean(const Expr& value) { return aggregate_of(Op::mean, {value}); }
Aggregate variance(const Expr& value) { return aggregate_of(Op::variance, {value}); }

}  // namespace clrt::query
