#include "linalg/host_csr.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/value_type.hpp"

namespace clrt::detail {
namespace {

/// Element `position` of an array of indices, from 0, which must be below `limit`.
std::size_t index_at(const Numbers& indices, std::size_t position, IndexBase base,
                     std::size_t limit, std::string_view what) {
  const std::uint64_t bits = read_integer(
      static_cast<const std::byte*>(indices.data) + position * indices.type.size, indices.type);
  const std::uint64_t first = base == IndexBase::one ? 1 : 0;
  if (bits - first >= limit) {
    throw InvalidArgument(making_a_matrix,
                          concat(what, '[', position, "] is ", integer_text(bits, indices.type),
                                 "; it must be at least ", first, " and below ", limit + first));
  }
  return bits - first;
}

void check_sizes(const MatrixInput& input) {
  if (std::max(input.rows, input.columns) > max_dimension) {
    // The largest sizes are negative integers of the caller's.
    throw InvalidArgument(making_a_matrix, concat("it is ", static_cast<std::int64_t>(input.rows),
                                                  " by ", static_cast<std::int64_t>(input.columns),
                                                  ", and each can be from 0 to ", max_dimension));
  }
  const auto expect = [](const char* what, std::size_t size, std::size_t expected) {
    if (size == expected) return;
    throw InvalidArgument(making_a_matrix,
                          concat(what, " has ", size, " elements instead of ", expected));
  };
  expect("column_indices", input.column_indices.size, input.values.size);
  if (input.compressed) return expect("row_offsets", input.row_indices.size, input.rows + 1);
  expect("row_indices", input.row_indices.size, input.values.size);
}

std::vector<std::size_t> given_offsets(const MatrixInput& input) {
  const std::size_t entries = input.values.size;
  std::vector<std::size_t> offsets(input.rows + 1);
  for (std::size_t row = 0; row < offsets.size(); ++row) {
    offsets[row] = index_at(input.row_indices, row, input.base, entries + 1, "row_offsets");
    if (row != 0 && offsets[row] < offsets[row - 1]) {
      throw InvalidArgument(making_a_matrix,
                            concat("row_offsets[", row, "] is below the one before it"));
    }
  }
  if (offsets.front() != 0 || offsets.back() != entries) {
    throw InvalidArgument(making_a_matrix,
                          concat("row_offsets do not span all ", entries, " entries"));
  }
  return offsets;
}

std::size_t row_of(const MatrixInput& input, std::size_t entry) {
  return index_at(input.row_indices, entry, input.base, input.rows, "row_indices");
}

std::uint32_t column_of(const MatrixInput& input, std::size_t entry) {
  return static_cast<std::uint32_t>(
      index_at(input.column_indices, entry, input.base, input.columns, "column_indices"));
}

std::vector<std::size_t> counted_offsets(const MatrixInput& input) {
  std::vector<std::size_t> offsets(input.rows + 1);
  for (std::size_t entry = 0; entry < input.values.size; ++entry) {
    ++offsets[row_of(input, entry) + 1];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

template <class T>
void sort_and_sum_rows(HostCsr<T>& matrix) {
  constexpr auto column = &HostCsr<T>::Entry::column;
  auto& entries = matrix.entries;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    const std::span given{entries.data() + matrix.offsets[row],
                          entries.data() + matrix.offsets[row + 1]};
    if (!std::ranges::is_sorted(given, {}, column)) std::ranges::stable_sort(given, {}, column);
    matrix.offsets[row] = kept;
    for (const auto entry : given) {
      if (kept != matrix.offsets[row] && entries[kept - 1].column == entry.column) {
        entries[kept - 1].value += entry.value;
      } else {
        entries[kept++] = entry;
      }
    }
  }
  matrix.offsets.back() = kept;
  entries.resize(kept);
}

}  // namespace

template <class T>
HostCsr<T> read_matrix(const MatrixInput& input) {
  check_sizes(input);
  HostCsr<T> matrix{input.compressed ? given_offsets(input) : counted_offsets(input)};
  matrix.entries.resize(input.values.size);
  std::vector<std::size_t> next = matrix.offsets;
  for (std::size_t entry = 0; entry < input.values.size; ++entry) {
    const std::uint32_t column = column_of(input, entry);
    matrix.entries[input.compressed ? entry : next[row_of(input, entry)]++] = {
        column, static_cast<const T*>(input.values.data)[entry]};
  }
  sort_and_sum_rows(matrix);
  return matrix;
}

template <class T>
HostCsr<T> read_pattern(const MatrixInput& input) {
  check_sizes(input);
  HostCsr<T> matrix{given_offsets(input)};
  matrix.entries.reserve(input.values.size);
  for (std::size_t entry = 0; entry < input.values.size; ++entry) {
    matrix.entries.push_back({column_of(input, entry), 1});
  }
  return matrix;
}

template HostCsr<float> read_pattern(const MatrixInput&);
template HostCsr<double> read_pattern(const MatrixInput&);
template HostCsr<float> read_matrix(const MatrixInput&);
template HostCsr<double> read_matrix(const MatrixInput&);

}  // namespace clrt::detail
