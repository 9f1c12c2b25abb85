// The body of a Matrix Market file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tool/matrix_market/header.hpp"
#include "tool/matrix_market/word_scanner.hpp"

namespace clrt::tool {

/// Its indices count from 0.
struct MatrixEntry {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  double value = 0;
  std::size_t line = 0;

  MatrixEntry mirrored() const { return {column, row, value, line}; }
  /// For a message, counting from 1: "(2, 1)".
  std::string place() const;
};

/// The entries that the file stores, by row and then by column, with repeated ones summed and zeros
/// left out. Nothing is mirrored. Throws FileError.
std::vector<MatrixEntry> read_matrix_entries(WordScanner& scanner, const MatrixHeader& header);

/// The entry across the diagonal from `entry`, among those of `read_matrix_entries`, or null.
const MatrixEntry* find_mirror_image(const std::vector<MatrixEntry>& entries,
                                     const MatrixEntry& entry);

}  // namespace clrt::tool
