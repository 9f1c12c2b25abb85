#include <algorithm>
#include <array>

#include "arrow/type.hpp"
#include "c_api/query/plan.hpp"
#include "query/plan/syntax.hpp"
#include "runtime/base/text.hpp"

using namespace clrt;
using namespace clrt::c_api;

namespace {

using query::Expr;
using Operands = const std::vector<Expr>&;

/// An operand that stands for a C++ parameter of this type.
template <class Integer>
Integer whole(const Expr& operand) {
  const detail::Syntax& syntax = *detail::syntax_of(operand);
  if (syntax.op != detail::Op::literal || syntax.type != ColumnType::int64) {
    refuse(to_string(operand) + " must be an integer literal");
  }
  const auto value = static_cast<std::int64_t>(syntax.integer);
  if (!std::in_range<Integer>(value)) refuse(to_string(operand) + " is out of range");
  return static_cast<Integer>(value);
}

/// The operand at `place`, if there is one, is a text that names a Rounding.
query::Rounding rounding_at(Operands operands, std::size_t place) {
  using enum query::Rounding;
  const std::string name = place < operands.size() ? to_string(operands[place]) : R"("half_away")";
  if (name == R"("half_away")") return half_away;
  if (name == R"("half_even")") return half_even;
  if (name == R"("down")") return down;
  if (name == R"("towards_zero")") return towards_zero;
  refuse(name + R"( must be the text "half_away", "half_even", "down" or "towards_zero")");
}

struct Function {
  std::string_view name;
  std::size_t fewest_operands;
  std::size_t most_operands;
  clrt_expr (*apply)(Operands);
};

// clang-format off
#define OF_X(...) [](Operands x [[maybe_unused]]) { return clrt_expr{__VA_ARGS__}; }
constexpr auto functions = std::to_array<Function>({
    {"null",  0, 0, OF_X(query::null())},
    {"true",  0, 0, OF_X(Expr{true})},
    {"false", 0, 0, OF_X(Expr{false})},
    {"date",  3, 3, OF_X(query::date(whole<int>(x[0]), whole<int>(x[1]), whole<int>(x[2])))},

    {"+",        2, 2, OF_X(x[0] + x[1])},
    {"-",        1, 2, OF_X(x.size() == 1 ? -x[0] : x[0] - x[1])},
    {"*",        2, 2, OF_X(x[0] * x[1])},
    {"/",        2, 2, OF_X(x[0] / x[1])},
    {"%",        2, 2, OF_X(x[0] % x[1])},
    {"abs",      1, 1, OF_X(abs(x[0]))},
    {"round",    1, 3, OF_X(round(x[0], x.size() == 1 ? 0 : whole<int>(x[1]), rounding_at(x, 2)))},
    {"quotient", 4, 4, OF_X(quotient(x[0], x[1], whole<int>(x[2]), rounding_at(x, 3)))},
    {"wrapping", 1, 1, OF_X(wrapping(x[0]))},

    {"==",       2, 2, OF_X(x[0] == x[1])},
    {"!=",       2, 2, OF_X(x[0] != x[1])},
    {"<",        2, 2, OF_X(x[0] < x[1])},
    {"<=",       2, 2, OF_X(x[0] <= x[1])},
    {">",        2, 2, OF_X(x[0] > x[1])},
    {">=",       2, 2, OF_X(x[0] >= x[1])},
    {"between",  3, 3, OF_X(x[0].between(x[1], x[2]))},
    {"is_in",    1, SIZE_MAX, OF_X(x[0].is_in(std::vector(x.begin() + 1, x.end())))},
    {"is_null",  1, 1, OF_X(x[0].is_null())},
    {"&&",       2, 2, OF_X(x[0] && x[1])},
    {"||",       2, 2, OF_X(x[0] || x[1])},
    {"!",        1, 1, OF_X(!x[0])},
    {"when",     2, 3, OF_X(when(x[0], x[1], x.size() == 2 ? query::null() : x[2]))},
    {"coalesce", 1, SIZE_MAX, OF_X(coalesce(x))},

    {"year",  1, 1, OF_X(year(x[0]))},
    {"month", 1, 1, OF_X(month(x[0]))},
    {"day",   1, 1, OF_X(day(x[0]))},

    {"starts_with", 2, 2, OF_X(x[0].starts_with(x[1]))},
    {"ends_with",   2, 2, OF_X(x[0].ends_with(x[1]))},
    {"contains",    2, 2, OF_X(x[0].contains(x[1]))},
    {"like",        2, 2, OF_X(x[0].like(x[1]))},
    {"substring",   2, 3, OF_X(x[0].substring(whole<size_t>(x[1]),
                                              x.size() == 2 ? SIZE_MAX : whole<size_t>(x[2])))},

    {"count",          0, 1, OF_X(x.empty() ? query::count() : count(x[0]))},
    {"count_distinct", 1, 1, OF_X(count_distinct(x[0]))},
    {"sum",            1, 1, OF_X(sum(x[0]))},
    {"wrapping_sum",   1, 1, OF_X(wrapping_sum(x[0]))},
    {"min",            1, 1, OF_X(min(x[0]))},
    {"max",            1, 1, OF_X(max(x[0]))},
    {"mean",           1, 1, OF_X(mean(x[0]))},
    {"variance",       1, 1, OF_X(variance(x[0]))},
});
#undef OF_X
// clang-format on

const Function& function_named(const std::string& name, std::size_t operands) {
  const auto* function = std::ranges::find(functions, name, &Function::name);
  if (function == functions.end()) {
    std::string names;
    for (const Function& other : functions) names.append(" ").append(other.name);
    refuse(detail::concat("'", name, "' is none of", names));
  }
  if (operands < function->fewest_operands || operands > function->most_operands) {
    refuse(detail::concat("'", name, "' cannot take ", operands, " operands"));
  }
  return *function;
}

query::Type type_with_format(const char* format) {
  const auto type =
      detail::query_type_of(detail::parse_arrow_type({.format = &required(format, "type")}));
  if (!type)
    refuse(detail::concat(
        "'", format,
        R"(' is not the Arrow format of a query's type, such as "l", "g", "tdD" or "d:15,2")"));
  if (std::string_view{format} == "tdm")
    refuse("'tdm' counts milliseconds; a query's dates are 'tdD', and its timestamps 'tsm:'");
  return *type;
}

}  // namespace

const clrt_expr* clrt_expr_col(clrt_plan* plan, const char* name) {
  return made_in<clrt_expr>(plan, [&] { return query::col(required_text(name, "name")); });
}

const clrt_expr* clrt_expr_integer(clrt_plan* plan, int64_t value) {
  return made_in<clrt_expr>(plan, [&] { return Expr{value}; });
}

const clrt_expr* clrt_expr_real(clrt_plan* plan, double value) {
  return made_in<clrt_expr>(plan, [&] { return Expr{value}; });
}

const clrt_expr* clrt_expr_string(clrt_plan* plan, const char* text) {
  return made_in<clrt_expr>(plan, [&] { return Expr{required_text(text, "text")}; });
}

const clrt_expr* clrt_expr_decimal(clrt_plan* plan, const char* digits) {
  return made_in<clrt_expr>(plan, [&] { return query::decimal(required_text(digits, "digits")); });
}

const clrt_expr* clrt_expr_apply(clrt_plan* plan, const char* function,
                                 const clrt_expr* const* operands, size_t count) {
  return made_in<clrt_expr>(plan, [&] {
    return function_named(required_text(function, "function"), count)
        .apply(converted(operands, count, "operands", expr_in));
  });
}

const clrt_expr* clrt_expr_cast(clrt_plan* plan, const clrt_expr* value, const char* type) {
  return made_in<clrt_expr>(plan, [&] { return expr_in(value).cast(type_with_format(type)); });
}

const clrt_expr* clrt_expr_call(clrt_plan* plan, const char* source, const char* name,
                                const char* type, const clrt_expr* const* arguments, size_t count) {
  return made_in<clrt_expr>(plan, [&] {
    return query::call(required_text(source, "source"), required_text(name, "name"),
                       type_with_format(type), converted(arguments, count, "arguments", expr_in));
  });
}

const clrt_expr* clrt_expr_scalar(clrt_plan* plan, const clrt_query* query) {
  return made_in<clrt_expr>(plan, [&] { return query_in(query).scalar(); });
}

const clrt_expr* clrt_expr_as(clrt_plan* plan, const clrt_expr* value, const char* name) {
  return made_in<clrt_expr>(plan, [&] {
    if (value != nullptr && std::holds_alternative<query::Aggregate>(value->outcome)) {
      return clrt_expr{aggregate_in(value).as(required_text(name, "name"))};
    }
    return clrt_expr{expr_in(value).as(required_text(name, "name"))};
  });
}
