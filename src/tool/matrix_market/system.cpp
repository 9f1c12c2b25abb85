#include "tool/matrix_market/system.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "tool/matrix_market/entries.hpp"
#include "tool/matrix_market/header.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

using Entries = std::vector<MatrixEntry>;

/// As a share of the entries' size. It forgives the rounding of the program that made the matrix.
constexpr double most_asymmetry = 1e-12;

bool is_above_diagonal(const MatrixEntry& entry) { return entry.row < entry.column; }
bool is_below_diagonal(const MatrixEntry& entry) { return entry.row > entry.column; }

bool is_triangular(const Entries& entries) {
  return std::none_of(entries.begin(), entries.end(), is_above_diagonal) ||
         std::none_of(entries.begin(), entries.end(), is_below_diagonal);
}

/// The most entries of the matrix that `stored` entries of the file can stand for.
std::size_t most_when_mirrored(const MatrixHeader& header, std::size_t stored) {
  return header.is_symmetric ? 2 * stored : stored;
}

void require_solvable_shape(const WordScanner& scanner, const MatrixHeader& header) {
  if (header.rows != header.columns) {
    throw scanner.error("the matrix is not square: it is " + header.shape() +
                        "; if the file holds b, name it with --rhs");
  }
  // This also keeps a tiny file from calling for huge vectors.
  if (header.rows > most_when_mirrored(header, header.entries)) {
    throw scanner.error(
        "the matrix is singular, or this size line is wrong: " + count_of_entries(header.entries) +
        " cannot fill " + count_of(header.rows, "row"));
  }
}

/// An entry stored on both sides may be meant once or twice, and other readers differ on it.
void require_each_pair_once(const std::string& name, const Entries& entries) {
  if (is_triangular(entries)) return;
  for (const MatrixEntry& entry : entries) {
    const MatrixEntry* image = find_mirror_image(entries, entry);
    if (image == nullptr || image->line >= entry.line) continue;
    throw FileError(name, entry.line,
                    "a symmetric file stores one triangle, but this one has " + entry.place() +
                        " here and " + image->place() + " on line " + std::to_string(image->line) +
                        "; if it holds the whole matrix, make the banner say 'general'");
  }
}

/// Describes the first entry that differs from its mirror image by more than the rounding of values
/// as large as either, or as `scale_of` the entry.
template <class Scale>
std::optional<FileError> find_asymmetry(const std::string& name, const Entries& entries,
                                        Scale scale_of) {
  for (const MatrixEntry& entry : entries) {
    const MatrixEntry* image = find_mirror_image(entries, entry);
    const double opposite = image != nullptr ? image->value : 0;
    const double scale = std::max({std::abs(entry.value), std::abs(opposite), scale_of(entry)});
    if (std::abs(entry.value - opposite) <= most_asymmetry * scale) continue;

    std::string cause = "the matrix is not symmetric: " + entry.place() + " is " +
                        format_real(entry.value) + ", but " + entry.mirrored().place() + " is " +
                        format_real(opposite);
    if (image != nullptr) cause += " on line " + std::to_string(image->line);
    cause += is_triangular(entries)
                 ? "; if the file holds one triangle, make the banner say 'symmetric', and "
                   "otherwise add --method bicgstab"
                 : "; conjugate gradients need them equal, so correct one or add --method bicgstab";
    return FileError{name, entry.line, cause};
  }
  return std::nullopt;
}

/// Throws for an asymmetry that shows beside the largest entry, and returns one that only shows
/// beside the smaller of its own two diagonal entries, where no huge entry can hide it.
std::optional<std::string> check_symmetry(const std::string& name, const Entries& entries,
                                          std::size_t size) {
  double largest = 0;
  std::vector<double> diagonal(size);
  for (const MatrixEntry& entry : entries) {
    largest = std::max(largest, std::abs(entry.value));
    if (entry.row == entry.column) diagonal[entry.row] = std::abs(entry.value);
  }
  const auto slight = find_asymmetry(name, entries, [&](const MatrixEntry& entry) {
    return std::min(diagonal[entry.row], diagonal[entry.column]);
  });
  if (!slight) return std::nullopt;
  const auto gross = find_asymmetry(name, entries, [&](const MatrixEntry&) { return largest; });
  if (gross) throw FileError{*gross};
  return slight->what();
}

SquareMatrix whole_matrix(const MatrixHeader& header, const Entries& entries) {
  SquareMatrix matrix{.size = header.rows};
  const std::size_t most = most_when_mirrored(header, entries.size());
  matrix.rows.reserve(most);
  matrix.columns.reserve(most);
  matrix.values.reserve(most);
  const auto add = [&](const MatrixEntry& entry) {
    matrix.rows.push_back(entry.row);
    matrix.columns.push_back(entry.column);
    matrix.values.push_back(entry.value);
  };
  for (const MatrixEntry& entry : entries) {
    add(entry);
    if (header.is_symmetric && entry.row != entry.column) add(entry.mirrored());
  }
  return matrix;
}

SquareMatrix read_matrix_file(const TextFile& file, bool must_be_symmetric) {
  WordScanner scanner{file};
  const MatrixHeader header = read_matrix_header(scanner);
  require_solvable_shape(scanner, header);
  const Entries entries = read_matrix_entries(scanner, header);
  if (header.is_symmetric) require_each_pair_once(file.name, entries);
  SquareMatrix matrix = whole_matrix(header, entries);
  if (must_be_symmetric && !header.is_symmetric) {
    matrix.asymmetry = check_symmetry(file.name, entries, matrix.size);
  }
  return matrix;
}

}  // namespace

SquareMatrix read_square_matrix(const TextFile& file) { return read_matrix_file(file, false); }

SquareMatrix read_symmetric_matrix(const TextFile& file) { return read_matrix_file(file, true); }

std::vector<double> read_right_hand_side(const TextFile& file, std::size_t size) {
  WordScanner scanner{file};
  const MatrixHeader header = read_matrix_header(scanner);
  if (header.rows != size || header.columns != 1) {
    throw scanner.error("the right-hand side is " + header.shape() + ", but the matrix needs " +
                        std::to_string(size) + " by 1; give --rhs one column of that length");
  }
  std::vector<double> values(size);
  for (const MatrixEntry& entry : read_matrix_entries(scanner, header)) {
    values[entry.row] = entry.value;
  }
  return values;
}

void write_vector(OutputFile& output, std::span<const double> values) {
  output.write("%%MatrixMarket matrix array real general\n");
  output.write(std::to_string(values.size()) + " 1\n");
  for (const double value : values) output.write(format_real(value) + '\n');
}

}  // namespace clrt::tool
