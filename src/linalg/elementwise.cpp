#include "linalg/elementwise.hpp"

#include "linalg/fusion.hpp"

namespace clrt {
namespace {

using detail::Fusion;

void run(Fusion& fusion) {
  fusion.pass_elementwise();
  fusion.finish();
}

}  // namespace

void evaluate(Queue& queue, Statements statements) {
  Fusion fusion{queue, "evaluate", nullptr, statements};
  run(fusion);
}

void detail::axpy(Queue& queue, const Expression& a, const RawView& x, const RawView& y,
                  Statements then) {
  run(Fusion{queue, "axpy", &y, then}.element(y).coefficient(a).element(x).infix("*").infix("+"));
}

void detail::scale(Queue& queue, const Expression& a, const RawView& x, Statements then) {
  run(Fusion{queue, "scale", &x, then}.coefficient(a).element(x).infix("*"));
}

void detail::xpby(Queue& queue, const RawView& x, const Expression& b, const RawView& y,
                  Statements then) {
  run(Fusion{queue, "xpby", &y, then}.element(x).coefficient(b).element(y).infix("*").infix("+"));
}

void detail::divide(Queue& queue, const RawView& x, const RawView& y, const RawView& z,
                    Statements then) {
  run(Fusion{queue, "divide", &z, then}.element(x).element(y).infix("/"));
}

}  // namespace clrt
