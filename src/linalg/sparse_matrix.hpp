#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "clrt/linalg/csr_matrix.hpp"

namespace clrt::detail {

/// A matrix as linalg/multiply_block.cl wants it: with no long rows.
///
/// A long row is cut into pieces, which become the rows of the next level. What is left of it is a
/// short row of ones that adds up those pieces, through columns past the matrix's width. So the
/// levels are multiplied last to first by one kernel, and most matrices have only one.
///
/// Values that are the caller's cannot move. So there, if any row is long, all rows are cut where
/// they lie. The last level has those values, and the levels before it only add up.
struct SparseMatrix {
  static constexpr std::size_t longest_row = 128;

  /// `Block` in linalg/operands.cl.
  struct Block {
    std::uint64_t first_entry;
    std::uint32_t first_row;
    std::uint16_t entries;
    std::uint16_t rows;
  };

  struct Level {
    std::size_t tile;  // the most entries, and the most rows, of a block
    Buffer<Block> blocks;
    Buffer<std::uint16_t> row_ends;  // within the row's block
    Buffer<std::uint32_t> columns;
    RawView values;
  };

  struct Diagonal {
    RawView values;
    std::optional<std::size_t> first_zero;
  };

  std::size_t columns;
  std::vector<Level> levels;
  Diagonal diagonal;  // of a matrix that never changes
  /// Of one over the caller's values: the matrix of ones whose product with them is the diagonal.
  std::shared_ptr<const SparseMatrix> diagonal_picker;
};

/// As it is now. Blocks if the values are the caller's.
template <class T>
SparseMatrix::Diagonal diagonal_of(Queue& queue, const SparseMatrix& a);

}  // namespace clrt::detail
