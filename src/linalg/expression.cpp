#include "clrt/linalg/expression.hpp"

#include <algorithm>
#include <iterator>

#include "linalg/postfix.hpp"

namespace clrt {
namespace {

using detail::Postfix;
using detail::Term;

/// Takes the operands' terms.
template <class Result, class First, class... Others>
Result combine(Term&& last, First& first, Others&... others) {
  detail::Terms& terms = Postfix::terms(first);
  (std::ranges::move(Postfix::terms(others), std::back_inserter(terms)), ...);
  return Postfix::make<Result>(std::move(terms), std::move(last));
}

template <class Result, class Operand>
Result infix(Operand& left, const char* symbol, Operand& right) {
  return combine<Result>({Term::infix, symbol}, left, right);
}

template <class Operand>
Operand prefix(const char* symbol, Operand& operand) {
  return combine<Operand>({Term::prefix, symbol}, operand);
}

Expression& per_element(std::string_view operation, Expression& operand) {
  for (Term& term : Postfix::terms(operand)) {
    if (term.per_element) {
      throw InvalidArgument(operation,
                            "its operand cannot contain a reduction; set a Scalar to it first");
    }
    term.per_element = true;
  }
  return operand;
}

bool has_vector(const Expression& operand) {
  return std::ranges::count(Postfix::terms(operand), Term::vector, &Term::kind) != 0;
}

}  // namespace

Expression detail::leaf(Term term) {
  Terms terms;
  terms.reserve(4);  // most statements are no longer
  return Postfix::make<Expression>(std::move(terms), std::move(term));
}

Expression operator+(Expression left, Expression right) {
  return infix<Expression>(left, "+", right);
}
Expression operator-(Expression left, Expression right) {
  return infix<Expression>(left, "-", right);
}
Expression operator*(Expression left, Expression right) {
  return infix<Expression>(left, "*", right);
}
Expression operator/(Expression left, Expression right) {
  return infix<Expression>(left, "/", right);
}
Expression operator-(Expression operand) { return prefix("-", operand); }
Expression sqrt(Expression operand) { return prefix("sqrt", operand); }
Expression abs(Expression operand) { return prefix("fabs", operand); }
Expression min(Expression left, Expression right) { return infix<Expression>(left, "fmin", right); }
Expression max(Expression left, Expression right) { return infix<Expression>(left, "fmax", right); }

Expression where(Condition condition, Expression chosen, Expression otherwise) {
  return combine<Expression>({Term::choice}, condition, chosen, otherwise);
}

Condition operator<(Expression left, Expression right) {
  return infix<Condition>(left, "<", right);
}
Condition operator<=(Expression left, Expression right) {
  return infix<Condition>(left, "<=", right);
}
Condition operator>(Expression left, Expression right) {
  return infix<Condition>(left, ">", right);
}
Condition operator>=(Expression left, Expression right) {
  return infix<Condition>(left, ">=", right);
}
Condition operator==(Expression left, Expression right) {
  return infix<Condition>(left, "==", right);
}
Condition operator!=(Expression left, Expression right) {
  return infix<Condition>(left, "!=", right);
}
Condition operator&&(Condition left, Condition right) { return infix<Condition>(left, "&", right); }
Condition operator||(Condition left, Condition right) { return infix<Condition>(left, "|", right); }
Condition operator!(Condition operand) { return prefix("!", operand); }

Expression dot(Expression x, Expression y) {
  if (!has_vector(x) && !has_vector(y)) throw InvalidArgument("dot", "it has no vector");
  return combine<Expression>({Term::dot}, per_element("dot", x), per_element("dot", y));
}

Expression nrm2(Expression x) {
  if (!has_vector(x)) throw InvalidArgument("nrm2", "it has no vector");
  return combine<Expression>({Term::norm}, per_element("nrm2", x));
}

Statement detail::write_to(Term::Kind kind, const RawView& target, Expression value) {
  if (kind == Term::assign) per_element("assign", value);
  return combine<Statement>({.kind = kind, .view = target}, value);
}

Statement stop_if(Condition condition) { return combine<Statement>({Term::stop}, condition); }

}  // namespace clrt
