#include "clrt/linalg/vector.hpp"

#include "linalg/fusion.hpp"

namespace clrt {

void evaluate(Queue& queue, StatementSpan statements) {
  detail::Fusion{queue, "evaluate"}.then(statements).run();
}

void detail::axpy(Queue& queue, const Expression& a, const RawView& x, const RawView& y,
                  StatementSpan then) {
  Fusion fusion{queue, "axpy"};
  fusion.element(y).coefficient(a).element(x).infix("*").infix("+");
  fusion.assign(y).then(then).run();
}

void detail::axpby(Queue& queue, const Expression& a, const RawView& x, const Expression& b,
                   const RawView& y, StatementSpan then) {
  Fusion fusion{queue, "axpby"};
  fusion.coefficient(a).element(x).infix("*").coefficient(b).element(y).infix("scaled").infix("+");
  fusion.assign(y).then(then).run();
}

void detail::scale(Queue& queue, const Expression& a, const RawView& x, StatementSpan then) {
  Fusion{queue, "scale"}.coefficient(a).element(x).infix("*").assign(x).then(then).run();
}

}  // namespace clrt
