#include "clrt/runtime/error.hpp"
#include "linalg/fusion.hpp"
#include "linalg/sparse_matrix.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view operation = "multiply";

/// Multiplies by `levels`, the last one first.
void multiply_levels(Queue& queue, std::span<const SparseMatrix::Level> levels, const RawView& x,
                     const RawView& y, StatementSpan then) {
  const bool has_pieces = levels.size() > 1;
  const RawView pieces = has_pieces ? allocate(queue, levels[1].row_ends.size(), x.element_size)
                                    : RawView{.element_size = x.element_size};
  const Product product{levels.front(), x, pieces, y};
  Fusion fusion{queue, operation, &product};
  fusion.then(then);
  if (has_pieces) multiply_levels(queue, levels.subspan(1), x, pieces, {});
  fusion.run();
}

}  // namespace

void multiply(Queue& queue, const SparseMatrix& a, const RawView& x, const RawView& y,
              StatementSpan then) {
  const std::size_t rows = a.levels.front().row_ends.size();
  if (x.size != a.columns || y.size != rows) {
    throw InvalidArgument(operation, concat("the matrix is ", rows, " by ", a.columns, ", x has ",
                                            x.size, " elements and y has ", y.size));
  }
  if (overlap(x, y)) throw InvalidArgument(operation, "x and y overlap");
  if (overlap(a.levels.back().values, y)) {
    throw InvalidArgument(operation, "y overlaps the matrix's values");
  }
  multiply_levels(queue, a.levels, x, y, then);
}

}  // namespace clrt::detail
