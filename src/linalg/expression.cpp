#include "clrt/linalg/expression.hpp"

#include <iterator>

namespace clrt {
namespace {

using detail::Term;
using detail::Terms;

Terms infix(Expression& left, const char* symbol, Expression& right) {
  return join(std::move(left.terms), std::move(right.terms), {Term::infix, symbol});
}

Terms prefix(const char* symbol, Terms& operand) {
  return join(std::move(operand), {}, {Term::prefix, symbol});
}

}  // namespace

Terms detail::join(Terms left, Terms right, Term last) {
  left.reserve(left.size() + right.size() + 1);
  std::move(right.begin(), right.end(), std::back_inserter(left));
  left.push_back(std::move(last));
  return left;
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
  return {join(std::move(condition.terms), {}, {Term::stop})};
}

}  // namespace clrt
