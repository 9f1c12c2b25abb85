#include "linalg/elementwise.hpp"

#include "linalg/fusion.hpp"
#include "runtime/arithmetic.hpp"

namespace clrt {
namespace {

using detail::Fusion;

constexpr std::size_t tile = 1024;

void run(Fusion& fusion, const std::string& result, const std::string& store) {
  const std::size_t size = fusion.length();
  std::string macros;
  detail::append(macros, "#define TILE ", std::to_string(tile), "\n#define RESULT ", result,
                 "\n#define STORE ", store, '\n');
  fusion.pass("linalg/elementwise.cl", "elementwise", std::move(macros),
              detail::divide_up(size, tile), {detail::argument_for(size)});
  fusion.finish();
}

}  // namespace

void evaluate(Queue& queue, Statements statements) {
  Fusion fusion{queue, "evaluate", nullptr, statements};
  if (!fusion.has_sums()) return fusion.finish();
  run(fusion, "0", "(void)result");
}

void detail::axpy(Queue& queue, const Expression& a, const RawView& x, const RawView& y,
                  Statements then) {
  Fusion fusion{queue, "axpy", &y, then};
  run(fusion, fusion.input(y) + " + " + fusion.coefficient(a) + " * " + fusion.input(x),
      fusion.store());
}

void detail::scale(Queue& queue, const Expression& a, const RawView& x, Statements then) {
  Fusion fusion{queue, "scale", &x, then};
  run(fusion, fusion.coefficient(a) + " * " + fusion.input(x), fusion.store());
}

void detail::xpby(Queue& queue, const RawView& x, const Expression& b, const RawView& y,
                  Statements then) {
  Fusion fusion{queue, "xpby", &y, then};
  run(fusion, fusion.input(x) + " + " + fusion.coefficient(b) + " * " + fusion.input(y),
      fusion.store());
}

void detail::divide(Queue& queue, const RawView& x, const RawView& y, const RawView& z,
                    Statements then) {
  Fusion fusion{queue, "divide", &z, then};
  run(fusion, fusion.input(x) + " / " + fusion.input(y), fusion.store());
}

}  // namespace clrt
