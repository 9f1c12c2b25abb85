#include "query/plan/syntax.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "query/table/stored.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

/// `$` stands for the next operand, and `@` for the rest of them.
std::string pattern_of(const Syntax& syntax) {
  switch (syntax.op) {
    // clang-format off
    case Op::column: case Op::literal: return {};
    case Op::scalar:         return "scalar()";
    case Op::add:            return "$ + $";
    case Op::subtract:       return "$ - $";
    case Op::multiply:       return "$ * $";
    case Op::divide:         return "$ / $";
    case Op::quotient:       return concat("quotient(@, ", static_cast<int>(syntax.integer), ')');
    case Op::remainder:      return "$ % $";
    case Op::negate:         return "-$";
    case Op::abs:            return "abs(@)";
    case Op::round:          return concat("round(@, ", static_cast<int>(syntax.integer), ')');
    case Op::wrapping:       return "wrapping(@)";
    case Op::equal:          return "$ == $";
    case Op::not_equal:      return "$ != $";
    case Op::less:           return "$ < $";
    case Op::less_equal:     return "$ <= $";
    case Op::greater:        return "$ > $";
    case Op::greater_equal:  return "$ >= $";
    case Op::both:           return "$ && $";
    case Op::either:         return "$ || $";
    case Op::opposite:       return "!$";
    case Op::when:           return "when(@)";
    case Op::coalesce:       return "coalesce(@)";
    case Op::is_null:        return "$.is_null()";
    case Op::is_in:          return "$.is_in(...)";
    case Op::cast:           return "$.cast(#)";
    case Op::year:           return "year(@)";
    case Op::month:          return "month(@)";
    case Op::day:            return "day(@)";
    case Op::starts_with:    return "$.starts_with(@)";
    case Op::ends_with:      return "$.ends_with(@)";
    case Op::contains:       return "$.contains(@)";
    case Op::like:           return "$.like(@)";
    case Op::substring:      return concat("$.substring(", static_cast<std::size_t>(syntax.integer), syntax.count == SIZE_MAX ? "" : concat(", ", syntax.count), ')');
    case Op::call:           return syntax.name + "(@)";
    case Op::count_rows:     return "count()";
    case Op::count:          return "count(@)";
    case Op::count_distinct: return "count_distinct(@)";
    case Op::sum:            return "sum(@)";
    case Op::wrapping_sum:   return "wrapping_sum(@)";
    case Op::min:            return "min(@)";
    case Op::max:            return "max(@)";
    case Op::mean:           return "mean(@)";
    case Op::variance:       return "variance(@)";
      // clang-format on
  }
  return {};
}

std::string literal_text(const Syntax& literal) {
  if (literal.type.kind() == Kind::null) return "null";
  if (literal.words) return '"' + literal.words->words().front() + '"';
  if (literal.type.kind() == Kind::floating) return real_text(literal.real, literal.type);
  return exact_text(literal.integer, literal.type);
}

}  // namespace

Syntax::Pointer finished(Syntax syntax) {
  for (const Syntax::Pointer& operand : syntax.operands) {
    syntax.terms += operand->terms;
    syntax.depth = std::max(syntax.depth, operand->depth + 1);
  }
  constexpr std::string_view operation = "make an expression";
  if (syntax.depth > deepest_plan) {
    throw InvalidArgument(operation, concat("it nests more than ", deepest_plan,
                                            " deep; to test many values, use is_in"));
  }
  if (syntax.terms > most_terms_in_expression) {
    throw InvalidArgument(operation, concat("it has more than ", most_terms_in_expression,
                                            " terms; make a column of a part that it repeats"));
  }
  return std::make_shared<const Syntax>(std::move(syntax));
}

const Syntax::Pointer& syntax_of(const query::Expr& expression) {
  state_of(expression);  // which refuses one that was moved from
  return Internals::pointer(expression);
}

const Syntax::Pointer& syntax_of(const query::Aggregate& aggregate) {
  state_of(aggregate);
  return Internals::pointer(aggregate);
}

query::Expr expression_of(Syntax::Pointer syntax) {
  return Internals::wrap<query::Expr>(std::move(syntax));
}

std::string text_of(const Syntax& syntax) {
  if (syntax.op == Op::column) return syntax.name;
  if (syntax.op == Op::literal) return literal_text(syntax);
  std::string text;
  auto operand = syntax.operands.begin();
  for (const char c : pattern_of(syntax)) {
    if (c == '$') {
      const Syntax& part = **operand++;
      text += pattern_of(part).starts_with("$ ") ? '(' + text_of(part) + ')' : text_of(part);
    } else if (c == '@') {
      for (const auto first = operand; operand != syntax.operands.end(); ++operand) {
        text += (operand == first ? "" : ", ") + text_of(**operand);
      }
    } else {
      text += c == '#' ? to_string(syntax.type) : std::string(1, c);
    }
  }
  return text;
}

std::string name_of(const Syntax& syntax) { return syntax.alias ? *syntax.alias : text_of(syntax); }

}  // namespace clrt::detail
