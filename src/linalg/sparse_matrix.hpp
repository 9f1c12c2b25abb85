#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "clrt/linalg/csr_matrix.hpp"

namespace clrt::detail {

/// A matrix as linalg/multiply.cl wants it: with no long rows.
///
/// A long row is cut into pieces, which become the rows of the next level. What is left of it is a
/// short row of ones that adds up those pieces, through columns past the matrix's width. So the
/// levels are multiplied last to first by one kernel, and most matrices have only one.
struct SparseMatrix {
  static constexpr std::size_t longest_row = 128;

  /// `Block` in linalg/multiply.cl.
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

  std::size_t columns;
  std::vector<Level> levels;
  RawView diagonal;
  std::optional<std::size_t> first_zero_on_diagonal;
};

}  // namespace clrt::detail
