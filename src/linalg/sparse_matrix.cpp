#include "linalg/sparse_matrix.hpp"

#include <algorithm>

#include "linalg/host_csr.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t longest_row = SparseMatrix::longest_row;

struct Blocking {
  std::size_t tile;
  std::size_t enough;  ///< The entries at which a block ends.
};

/// Small blocks stream a large matrix best. A matrix that is small enough gets two equal blocks for
/// each compute unit instead, which all run at once and leave few partial sums.
Blocking choose_blocking(const Context& context, std::size_t entries) {
  constexpr std::size_t small_tile = 1024;
  const Profile& profile = profile_of(context);
  const std::size_t share = divide_up(entries, 2 * context.device().compute_units);
  const std::size_t tile = round_up(share + longest_row, small_tile);
  const std::size_t most_bytes = std::min(profile.local_bytes / 2, 56 * kib);
  if (profile.ptx == 0 || share < small_tile || tile * sizeof(double) > most_bytes) {
    return {small_tile, small_tile};
  }
  return {tile, share};
}

/// Shortens the long rows of `matrix` in place, and returns their pieces. A piece is still long if
/// its row has more than `longest_row` squared entries.
template <class T>
HostCsr<T> split_long_rows(HostCsr<T>& matrix, std::size_t width) {
  HostCsr<T> pieces;
  auto& entries = matrix.entries;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    const std::size_t begin = std::exchange(matrix.offsets[row], kept);
    const std::size_t end = matrix.offsets[row + 1];
    if (end - begin <= longest_row) {
      for (std::size_t entry = begin; entry < end; ++entry) entries[kept++] = entries[entry];
      continue;
    }
    const std::size_t length = std::max(longest_row, divide_up(end - begin, longest_row));
    for (std::size_t first = begin; first < end; first += length) {
      pieces.entries.insert(pieces.entries.end(), entries.data() + first,
                            entries.data() + std::min(first + length, end));
      entries[kept++] = {static_cast<std::uint32_t>(width + pieces.rows()), 1};
      pieces.end_row();
    }
  }
  matrix.offsets.back() = kept;
  entries.resize(kept);
  return pieces;
}

template <class T>
SparseMatrix::Level upload_level(Queue& queue, const HostCsr<T>& matrix) {
  const Blocking blocking = choose_blocking(queue.context(), matrix.entries.size());
  std::vector<SparseMatrix::Block> blocks;
  std::vector<std::uint16_t> row_ends(matrix.rows());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    if (blocks.empty() || blocks.back().rows == blocking.tile ||
        blocks.back().entries >= blocking.enough ||
        matrix.offsets[row + 1] - blocks.back().first_entry > blocking.tile) {
      blocks.push_back({matrix.offsets[row], static_cast<std::uint32_t>(row), 0, 0});
    }
    SparseMatrix::Block& block = blocks.back();
    row_ends[row] = block.entries =
        static_cast<std::uint16_t>(matrix.offsets[row + 1] - block.first_entry);
    ++block.rows;
  }

  std::vector<std::uint32_t> columns(matrix.entries.size());
  std::vector<T> values(matrix.entries.size());
  std::ranges::transform(matrix.entries, columns.begin(), &HostCsr<T>::Entry::column);
  std::ranges::transform(matrix.entries, values.begin(), &HostCsr<T>::Entry::value);
  return {blocking.tile, clrt::upload(queue, blocks), clrt::upload(queue, row_ends),
          clrt::upload(queue, columns), raw_of(clrt::upload(queue, values))};
}

template <class T>
std::vector<T> diagonal_of(const HostCsr<T>& matrix) {
  std::vector<T> diagonal(matrix.rows());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      if (matrix.entries[entry].column == row) diagonal[row] = matrix.entries[entry].value;
    }
  }
  return diagonal;
}

template <class T>
std::shared_ptr<const SparseMatrix> make(Queue& queue, const MatrixInput& input) {
  HostCsr<T> level = read_matrix<T>(input);
  SparseMatrix matrix{.columns = input.columns};

  const std::vector<T> diagonal = diagonal_of(level);
  matrix.diagonal = raw_of(clrt::upload(queue, diagonal));
  if (const auto zero = std::ranges::find(diagonal, T{0}); zero != diagonal.end()) {
    matrix.first_zero_on_diagonal = zero - diagonal.begin();
  }
  do {
    HostCsr<T> pieces = split_long_rows(level, input.columns);
    matrix.levels.push_back(upload_level(queue, level));
    level = std::move(pieces);
  } while (level.rows() != 0);
  return std::make_shared<SparseMatrix>(std::move(matrix));
}

}  // namespace

std::shared_ptr<const SparseMatrix> make_matrix(Queue& queue, const MatrixInput& input) {
  return input.values.type.size == sizeof(float) ? make<float>(queue, input)
                                                 : make<double>(queue, input);
}

}  // namespace clrt::detail
