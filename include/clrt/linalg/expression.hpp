// Arithmetic on device scalars and vectors. Writing an expression computes nothing: it describes
// work for `evaluate`, or for the operation whose last kernel it joins.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrt/linalg/scalar.hpp"

namespace clrt {

class Expression;
class Statement;

namespace detail {

/// One item of an expression in postfix order.
struct Term {
  enum Kind { number, scalar, vector, prefix, infix, choice, dot, norm, set, assign, stop };

  Kind kind;
  const char* symbol = nullptr;  // of a prefix or an infix, in OpenCL C
  double value = 0;
  RawView view{};
  bool per_element = false;  // it is inside a reduction or an `assign`
};

struct Postfix;

Expression leaf(Term term);
Statement write_to(Term::Kind kind, const RawView& target, Expression value);

template <class T>
inline constexpr bool is_real = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class T>
const RawView& real_view(const View<const T>& view) {
  static_assert(is_real<T>, "use float or double");
  return raw_of(view);
}

}  // namespace detail

/// Scalars, vectors, reductions and numbers, combined. Those on the device are all float or all
/// double. Inside `assign`, `dot` and `nrm2`, a view stands for each of its elements in turn.
/// Elsewhere it must have just one.
class [[nodiscard]] Expression {
 public:
  Expression(double number) : Expression(detail::leaf({detail::Term::number, nullptr, number})) {}
  template <class T>
  Expression(const Scalar<T>& scalar)
      : Expression(detail::leaf({detail::Term::scalar, nullptr, 0, detail::raw_of(scalar)})) {}
  template <class T, std::enable_if_t<detail::is_real<T>, int> = 0>
  Expression(const View<const T>& vector)
      : Expression(detail::leaf({detail::Term::vector, nullptr, 0, detail::raw_of(vector)})) {}

 private:
  friend detail::Postfix;
  Expression() = default;

  std::vector<detail::Term> terms_;
};

/// A comparison of expressions, for `stop_if` and `where`.
class [[nodiscard]] Condition {
  friend detail::Postfix;
  Condition() = default;

  std::vector<detail::Term> terms_;
};

/// What `set`, `assign` and `stop_if` make.
class [[nodiscard]] Statement {
  friend detail::Postfix;
  Statement() = default;

  std::vector<detail::Term> terms_;
};

using Statements = std::initializer_list<Statement>;

/// A parameter that takes a braced list of statements, or a vector of them. It does not own them.
///
/// They run in order, and each sees what those before it wrote. All work on elements is one pass,
/// after which the scalars are set, so that work cannot use a scalar that the same call has set.
class StatementSpan {
 public:
  StatementSpan() = default;
  StatementSpan(Statements statements) noexcept
      : first_(std::data(statements)), size_(statements.size()) {}
  StatementSpan(const std::vector<Statement>& statements) noexcept
      : first_(statements.data()), size_(statements.size()) {}

  const Statement* begin() const noexcept { return first_; }
  const Statement* end() const noexcept { return first_ + size_; }

 private:
  const Statement* first_ = nullptr;
  std::size_t size_ = 0;
};

Expression operator+(Expression left, Expression right);
Expression operator-(Expression left, Expression right);
Expression operator*(Expression left, Expression right);
Expression operator/(Expression left, Expression right);
Expression operator-(Expression operand);
Expression sqrt(Expression operand);
Expression abs(Expression operand);
/// As std::fmin and std::fmax: if one operand is NaN, they give the other.
Expression min(Expression left, Expression right);
Expression max(Expression left, Expression right);
/// The side that is not chosen may be NaN or infinite.
Expression where(Condition condition, Expression chosen, Expression otherwise);

/// As on the host, a comparison with NaN is false, but for `!=`.
Condition operator<(Expression left, Expression right);
Condition operator<=(Expression left, Expression right);
Condition operator>(Expression left, Expression right);
Condition operator>=(Expression left, Expression right);
Condition operator==(Expression left, Expression right);
Condition operator!=(Expression left, Expression right);
Condition operator&&(Condition left, Condition right);
Condition operator||(Condition left, Condition right);
Condition operator!(Condition operand);

/// Sums are made in a fixed order, so they are the same bit for bit on each run on one device.
Expression dot(Expression x, Expression y);
/// The Euclidean norm. It neither overflows nor underflows where the result itself does not.
Expression nrm2(Expression x);

template <class T>
Expression dot(const View<const T>& x, const View<const detail::Exactly<T>>& y) {
  return dot(Expression{x}, Expression{y});
}

template <class T>
Expression nrm2(const View<const T>& x) {
  return nrm2(Expression{x});
}

/// `target` is a Scalar or any view of one element, such as a StepLog's record.
template <class T>
Statement set(const View<T>& target, Expression value) {
  static_assert(!std::is_const_v<T>, "cannot set a read-only view");
  return detail::write_to(detail::Term::set, detail::real_view(target), std::move(value));
}

/// Gives each element of `target` its value, which holds no reduction.
template <class T>
Statement assign(const View<T>& target, Expression value) {
  static_assert(!std::is_const_v<T>, "cannot assign to a read-only view");
  return detail::write_to(detail::Term::assign, detail::real_view(target), std::move(value));
}

/// Makes this step the last of its loop. Outside a loop, running it is an error.
Statement stop_if(Condition condition);

/// Runs statements, whose vectors all have one length. Does not block. Like `axpy`, `scale` and
/// `multiply`, it may be part of a loop's step.
void evaluate(Queue& queue, StatementSpan statements);

}  // namespace clrt
