// The top of a Matrix Market file: the banner and the size line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "tool/matrix_market/word_scanner.hpp"

namespace clrt::tool {

struct MatrixHeader {
  /// Values come column by column, with no indices.
  bool is_array = false;
  /// Entries have no values, and count as 1.
  bool is_pattern = false;
  /// An entry off the diagonal stands for its mirror image too.
  bool is_symmetric = false;

  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  /// How many the file stores. Its size has room for them, so this much is safe to allocate.
  std::size_t entries = 0;
  std::size_t size_line = 0;

  std::size_t words_per_entry() const { return (is_array ? 0 : 2) + (is_pattern ? 0 : 1); }
  /// For a message: "3 by 4".
  std::string shape() const { return std::to_string(rows) + " by " + std::to_string(columns); }
};

/// Reads up to the first entry. Throws FileError, also for a complex or skew-symmetric matrix.
MatrixHeader read_matrix_header(WordScanner& scanner);

/// For a message: "1 entry", "2 entries".
std::string count_of_entries(std::uint64_t count);

}  // namespace clrt::tool
