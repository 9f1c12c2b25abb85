#include "linalg/elementwise.hpp"

#include "linalg/fusion.hpp"

namespace clrt {

using detail::Fusion;

void evaluate(Queue& queue, Statements statements) {
  Fusion{queue, "evaluate", nullptr, statements}.run_elementwise();
}

void detail::axpy(Queue& queue, const Expression& a, const RawView& x, const RawView& y,
                  Statements then) {
  Fusion{queue, "axpy", &y, then}
      .element(y)
      .coefficient(a)
      .element(x)
      .infix("*")
      .infix("+")
      .run_elementwise();
}

void detail::scale(Queue& queue, const Expression& a, const RawView& x, Statements then) {
  Fusion{queue, "scale", &x, then}.coefficient(a).element(x).infix("*").run_elementwise();
}

void detail::xpby(Queue& queue, const RawView& x, const Expression& b, const RawView& y,
                  Statements then) {
  Fusion{queue, "xpby", &y, then}
      .element(x)
      .coefficient(b)
      .element(y)
      .infix("*")
      .infix("+")
      .run_elementwise();
}

void detail::divide_by(Queue& queue, const RawView& x, const Expression& a) {
  Fusion{queue, "divide", &x, {}}.element(x).coefficient(a).infix("/").run_elementwise();
}

void detail::divide(Queue& queue, const RawView& x, const RawView& y, const RawView& z,
                    Statements then) {
  Fusion{queue, "divide", &z, then}.element(x).element(y).infix("/").run_elementwise();
}

}  // namespace clrt
