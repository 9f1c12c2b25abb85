#include "linalg/sparse_matrix.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "linalg/host_csr.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/profile.hpp"
#include "runtime/memory/views.hpp"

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

/// Makes each piece of a row of `matrix` a row of its own, without moving an entry. Returns the
/// matrix that adds them up again.
template <class T>
HostCsr<T> cut_rows_in_place(HostCsr<T>& matrix, std::size_t width) {
  const std::vector<std::size_t> whole = std::exchange(matrix.offsets, {0});
  HostCsr<T> adder;
  for (std::size_t row = 0; row + 1 < whole.size(); ++row) {
    for (std::size_t first = whole[row]; first < whole[row + 1]; first += longest_row) {
      adder.entries.push_back({static_cast<std::uint32_t>(width + matrix.rows()), 1});
      matrix.offsets.push_back(std::min(first + longest_row, whole[row + 1]));
    }
    adder.end_row();
  }
  return adder;
}

bool has_long_row(const std::vector<std::size_t>& offsets) {
  const auto is_long = [](std::size_t begin, std::size_t end) { return end - begin > longest_row; };
  return std::ranges::adjacent_find(offsets, is_long) != offsets.end();
}

template <class T>
RawView upload_values(Queue& queue, const HostCsr<T>& matrix) {
  std::vector<T> values(matrix.entries.size());
  std::ranges::transform(matrix.entries, values.begin(), &HostCsr<T>::Entry::value);
  return raw_of(clrt::upload(queue, values));
}

template <class T>
SparseMatrix::Level upload_level(Queue& queue, const HostCsr<T>& matrix, const RawView& values) {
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
  std::ranges::transform(matrix.entries, columns.begin(), &HostCsr<T>::Entry::column);
  return {blocking.tile, clrt::upload(queue, blocks), clrt::upload(queue, row_ends),
          clrt::upload(queue, columns), values};
}

template <class T>
SparseMatrix upload_matrix(Queue& queue, HostCsr<T> level, std::size_t columns) {
  SparseMatrix matrix{.columns = columns};
  do {
    HostCsr<T> pieces = split_long_rows(level, columns);
    matrix.levels.push_back(upload_level(queue, level, upload_values(queue, level)));
    level = std::move(pieces);
  } while (level.rows() != 0);
  return matrix;
}

/// Row i has a 1 in the column of each entry that stands at (i, i).
template <class T>
HostCsr<T> diagonal_places(const HostCsr<T>& matrix) {
  HostCsr<T> places;
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      if (matrix.entries[entry].column != row) continue;
      places.entries.push_back({static_cast<std::uint32_t>(entry), 1});
    }
    places.end_row();
  }
  return places;
}

template <class T>
std::optional<std::size_t> first_zero_in(const std::vector<T>& values) {
  const auto zero = std::ranges::find(values, T{0});
  if (zero == values.end()) return {};
  return zero - values.begin();
}

template <class T>
std::shared_ptr<const SparseMatrix> make(Queue& queue, const MatrixInput& input) {
  HostCsr<T> host = read_matrix<T>(input);
  std::vector<T> diagonal(host.rows());
  for (std::size_t row = 0; row < host.rows(); ++row) {
    for (std::size_t entry = host.offsets[row]; entry < host.offsets[row + 1]; ++entry) {
      if (host.entries[entry].column == row) diagonal[row] = host.entries[entry].value;
    }
  }
  SparseMatrix matrix = upload_matrix(queue, std::move(host), input.columns);
  matrix.diagonal = {raw_of(clrt::upload(queue, diagonal)), first_zero_in(diagonal)};
  return std::make_shared<SparseMatrix>(std::move(matrix));
}

std::vector<std::byte> download_bytes(Queue& queue, const RawView& view) {
  return clrt::download(queue, View<const std::byte>{as_units(view, 1)});
}

template <class T>
HostCsr<T> download_pattern(Queue& queue, const DeviceMatrixInput& input) {
  const auto& [rows, columns, offsets, indices, values, base] = input;
  const std::vector<std::byte> host_offsets = download_bytes(queue, offsets.view);
  const std::vector<std::byte> host_indices = download_bytes(queue, indices.view);
  return read_pattern<T>({.rows = rows,
                          .columns = columns,
                          .compressed = true,
                          .row_indices = {host_offsets.data(), offsets.view.size, offsets.type},
                          .column_indices = {host_indices.data(), indices.view.size, indices.type},
                          .values = {nullptr, values.size, ValueType::of<T>()},
                          .base = base});
}

template <class T>
std::shared_ptr<const SparseMatrix> make_over(Queue& queue, const DeviceMatrixInput& input) {
  HostCsr<T> level = download_pattern<T>(queue, input);
  SparseMatrix matrix{.columns = input.columns};
  matrix.diagonal_picker = std::make_shared<SparseMatrix>(
      upload_matrix(queue, diagonal_places(level), input.values.size));

  RawView values = input.values;
  while (has_long_row(level.offsets)) {
    HostCsr<T> adder = cut_rows_in_place(level, input.columns);
    matrix.levels.push_back(upload_level(queue, level, values));
    level = std::move(adder);
    values = upload_values(queue, level);
  }
  matrix.levels.push_back(upload_level(queue, level, values));
  std::ranges::reverse(matrix.levels);
  return std::make_shared<SparseMatrix>(std::move(matrix));
}

}  // namespace

std::shared_ptr<const SparseMatrix> make_matrix(Queue& queue, const MatrixInput& input) {
  return input.values.type.size == sizeof(float) ? make<float>(queue, input)
                                                 : make<double>(queue, input);
}

std::shared_ptr<const SparseMatrix> matrix_over(Queue& queue, const DeviceMatrixInput& input) {
  if (input.values.size > max_dimension) {
    throw InvalidArgument(making_a_matrix,
                          concat("it has ", input.values.size,
                                 " entries; over device arrays it can have ", max_dimension));
  }
  return input.values.element_size == sizeof(float) ? make_over<float>(queue, input)
                                                    : make_over<double>(queue, input);
}

template <class T>
SparseMatrix::Diagonal diagonal_of(Queue& queue, const SparseMatrix& a) {
  if (!a.diagonal_picker) return a.diagonal;
  const Buffer<T> diagonal{queue, a.levels.front().row_ends.size()};
  const Scalar<T> zeros{queue};
  multiply(queue, *a.diagonal_picker, a.levels.back().values, raw_of(diagonal),
           {set(zeros, dot(where(diagonal == 0, 1, 0), 1))});
  if (zeros.read(queue) == 0) return {raw_of(diagonal)};
  return {raw_of(diagonal), first_zero_in(clrt::download(queue, diagonal))};
}

template SparseMatrix::Diagonal diagonal_of<float>(Queue&, const SparseMatrix&);
template SparseMatrix::Diagonal diagonal_of<double>(Queue&, const SparseMatrix&);

}  // namespace clrt::detail
