#include "clrt/linalg/expression.hpp"

#include <algorithm>
#include <iterator>

namespace clrt {
namespace {

using detail::Term;
using detail::Terms;

Terms infix(Expression& left, const char* symbol, Expression& right) {
  std::ranges::move(right.terms, std::back_inserter(left.terms));
  left.terms.push_back({Term::infix, symbol});
  return std::move(left.terms);
}

Terms prefix(const char* symbol, Terms& operand) {
  operand.push_back({Term::prefix, symbol});
  return std::move(operand);
}

}  // namespace

Terms detail::leaf(Term term) {
  Terms terms;
  terms.reserve(4);  // most statements are no longer
  terms.push_back(std::move(term));
  return terms;
}

Expression operator+(Expression left, Expression right) {
  return Expression{infix(left, "+", right)};
}
Expression operator-(Expression left, Expression right) {
  return Expression{infix(left, "-", right)};
}
Expression operator*(Expression left, Expression right) {
  return Expression{infix(left, "*", right)};
}
Expression operator/(Expression left, Expression right) {
  return Expression{infix(left, "/", right)};
}
Expression operator-(Expression operand) { return Expression{prefix("-", operand.terms)}; }
Expression sqrt(Expression operand) { return Expression{prefix("sqrt", operand.terms)}; }

Condition operator<(Expression left, Expression right) { return {infix(left, "<", right)}; }
Condition operator<=(Expression left, Expression right) { return {infix(left, "<=", right)}; }
Condition operator>(Expression left, Expression right) { return {infix(left, ">", right)}; }
Condition operator>=(Expression left, Expression right) { return {infix(left, ">=", right)}; }
Condition operator!(Condition operand) { return {prefix("!", operand.terms)}; }

Statement stop_if(Condition condition) {
  condition.terms.push_back({Term::stop});
  return {std::move(condition.terms)};
}

}  // namespace clrt
