// The parts of a system A x = b, as Matrix Market files. The memory that a reader takes
// follows from the size of the file, and never from what its header claims.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tool/files/output_file.hpp"
#include "tool/files/text_file.hpp"

namespace clrt::tool {

/// The nonzero entries of both triangles, each place once, with indices that count from 0.
struct SquareMatrix {
  std::size_t size = 0;  ///< The number of rows, and of columns.
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> columns;
  std::vector<double> values;
  /// A warning of an entry that differs from its mirror image, but by little beside the largest.
  std::optional<std::string> asymmetry;
};

/// Throws FileError, also if the matrix is not square, or has too few entries to fill its rows.
SquareMatrix read_square_matrix(const TextFile& file);
/// The same, and also if it has an asymmetry above 1e-12 of its largest entry.
SquareMatrix read_symmetric_matrix(const TextFile& file);

/// Throws FileError, also if the file is not `size` by 1.
std::vector<double> read_right_hand_side(const TextFile& file, std::size_t size);

/// Writes an array of one column, which reads back bit for bit.
void write_vector(OutputFile& output, std::span<const double> values);

}  // namespace clrt::tool
