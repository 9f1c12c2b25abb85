#include "clrt/runtime/error.hpp"
#include "linalg/fusion.hpp"
#include "linalg/sparse_matrix.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view operation = "multiply";

/// Multiplies by the levels from `depth` on, the last one first.
void multiply_from(Queue& queue, const SparseMatrix& a, std::size_t depth, const RawView& x,
                   const RawView& y, Statements then) {
  Fusion fusion{queue, operation, &y, then};
  RawView pieces{.element_size = x.element_size};
  if (depth + 1 < a.levels.size()) {
    pieces = allocate(queue, a.levels[depth + 1].row_ends.size(), x.element_size);
    multiply_from(queue, a, depth + 1, x, pieces, {});
  }
  const SparseMatrix::Level& level = a.levels[depth];
  const std::size_t blocks = level.blocks.size();
  fusion.run({"linalg/multiply.cl", "multiply", level.tile, blocks},
             {argument_for(level.blocks), argument_for(blocks), argument_for(level.row_ends),
              argument_for(level.columns), argument_for(level.values), argument_for(x),
              argument_for(a.columns), argument_for(pieces), argument_for(y)});
}

}  // namespace

void multiply(Queue& queue, const SparseMatrix& a, const RawView& x, const RawView& y,
              Statements then) {
  const std::size_t rows = a.levels.front().row_ends.size();
  if (x.size != a.columns || y.size != rows) {
    throw InvalidArgument(operation, concat("the matrix is ", rows, " by ", a.columns, ", x has ",
                                            x.size, " elements and y has ", y.size));
  }
  if (overlap(x, y)) throw InvalidArgument(operation, "x and y overlap");
  multiply_from(queue, a, 0, x, y, then);
}

}  // namespace clrt::detail
