// An expression as the user wrote it, and the rules that give it a type.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/query/expr.hpp"
#include "query/table/dictionary.hpp"
#include "query/table/types.hpp"

namespace clrt::detail {

struct Plan;

/// Together these bound the stack, and the time to compile.
constexpr std::size_t deepest_plan = 256;
constexpr std::size_t most_terms_in_expression = 4000;
constexpr std::size_t most_terms_in_plan = 20'000;

enum class Op : std::uint8_t {
  // clang-format off
  column, literal, scalar,
  add, subtract, multiply, divide, quotient, remainder, negate, abs, round, wrapping,
  equal, not_equal, less, less_equal, greater, greater_equal,
  both, either, opposite, when, coalesce, is_null, is_in, cast,
  year, month, day,
  starts_with, ends_with, contains, like, substring,
  call,
  count_rows, count, count_distinct, sum, wrapping_sum, min, max, mean, variance,
  // clang-format on
};

/// The literals of `is_in`, of one type, sorted by their bits. Strings are in a dictionary instead.
struct LiteralList {
  LiteralList(const std::vector<std::int64_t>& sorted, bool with_null)
      : values(sorted), has_null(with_null) {}

  HostConstant values;
  bool has_null;
};

struct Syntax {
  using Pointer = std::shared_ptr<const Syntax>;

  Op op;
  std::vector<Pointer> operands;
  std::string name;    ///< Of a column or a function.
  Type type;           ///< Of a literal, a list, a scalar, a cast or a function.
  Int128 integer = 0;  ///< A literal's stored form; the digits to round to; a substring's start.
  double real = 0;
  query::Rounding rounding = query::Rounding::half_away;
  std::size_t count = 0;                    ///< A substring's.
  std::shared_ptr<const Dictionary> words;  ///< A literal string, or a list of them.
  std::shared_ptr<const LiteralList> list;
  std::shared_ptr<const Plan> subquery;
  std::string source;  ///< Of a function, in which it is called `symbol`.
  std::string symbol;

  std::optional<std::string> alias;
  std::size_t terms = 1;
  std::size_t depth = 1;
};

/// Counts its terms and its depth. Throws InvalidArgument past the limits.
Syntax::Pointer finished(Syntax syntax);
const Syntax::Pointer& syntax_of(const query::Expr& expression);
const Syntax::Pointer& syntax_of(const query::Aggregate& aggregate);
query::Expr expression_of(Syntax::Pointer syntax);

/// As C++ would have it.
std::string text_of(const Syntax& syntax);
/// That of the column that it makes.
std::string name_of(const Syntax& syntax);

struct NamedType {
  std::string name;
  Type type;
};
using Schema = std::vector<NamedType>;

/// These throw InvalidArgument, for `operation`, if a name or a type is wrong.
std::size_t index_of(const Schema& schema, std::string_view name, std::string_view operation,
                     std::string_view whose = {});
Type type_of(const Syntax& syntax, const Schema& schema, std::string_view operation);
/// Refuses a literal text that is a column's name, where that column is almost surely meant.
void refuse_bare_name(const Syntax& syntax, const Schema& schema, std::string_view operation);
/// Of anything but a column. The operands' types have been adapted.
Type result_type(const Syntax& syntax, std::span<const Type> operands, std::string_view operation);

/// An integer literal takes the digits that it needs beside a decimal, and the sign of a uint64.
void adapt_literals(const Syntax& syntax, std::span<Type> operands);

}  // namespace clrt::detail
