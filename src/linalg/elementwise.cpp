#include "linalg/elementwise.hpp"

#include "linalg/fusion.hpp"

namespace clrt {

using detail::Fusion;

void evaluate(Queue& queue, Statements statements) {
  Fusion{queue, "evaluate", nullptr, statements}.run_elementwise();
}

void detail::axpy(Queue& queue, const Expression& a, const RawView& x, const RawView& y,
                  Statements then) {
  Fusion pass{queue, "axpy", &y, then};
  pass.run_elementwise(pass.element(y) + pass.coefficient(a) * pass.element(x));
}

void detail::scale(Queue& queue, const Expression& a, const RawView& x, Statements then) {
  Fusion pass{queue, "scale", &x, then};
  pass.run_elementwise(pass.coefficient(a) * pass.element(x));
}

void detail::xpby(Queue& queue, const RawView& x, const Expression& b, const RawView& y,
                  Statements then) {
  Fusion pass{queue, "xpby", &y, then};
  pass.run_elementwise(pass.element(x) + pass.coefficient(b) * pass.element(y));
}

void detail::divide_by(Queue& queue, const RawView& x, const Expression& a) {
  Fusion pass{queue, "divide", &x, {}};
  pass.run_elementwise(pass.element(x) / pass.coefficient(a));
}

void detail::divide(Queue& queue, const RawView& x, const RawView& y, const RawView& z,
                    Statements then) {
  Fusion pass{queue, "divide", &z, then};
  pass.run_elementwise(pass.element(x) / pass.element(y));
}

}  // namespace clrt
