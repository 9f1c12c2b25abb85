#include "primitives/transpose.hpp"

#include "codegen/kernel_cache.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {

Buffer<std::uint16_t> transpose(Queue& queue, const View<const std::uint16_t>& matrix,
                                std::size_t rows) {
  constexpr std::size_t side = 64;
  const std::size_t columns = matrix.size() / rows;
  Buffer<std::uint16_t> transposed{queue, matrix.size()};
  library_kernel(queue, {"primitives/transpose.cl", {{"SIDE", side}}}, "transpose_shorts")(
      queue, divide_up(rows, side) * divide_up(columns, side), matrix, rows, columns, transposed);
  return transposed;
}

}  // namespace clrt::detail
