#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "clrt/linalg/csr_matrix.hpp"

namespace clrt::detail {

inline constexpr std::string_view making_a_matrix = "make a sparse matrix";

/// Columns are 32-bit, and the upper half of that range stands for pieces of long rows.
inline constexpr std::size_t max_dimension = (std::size_t{1} << 31U) - 1;

template <class T>
struct HostCsr {
  struct Entry {
    std::uint32_t column;
    T value;
  };

  std::size_t rows() const noexcept { return offsets.size() - 1; }
  void end_row() { offsets.push_back(entries.size()); }

  std::vector<std::size_t> offsets{0};
  std::vector<Entry> entries;
};

/// Checks the caller's arrays, sorts each row by column, and sums repeated entries in their order.
template <class T>
HostCsr<T> read_matrix(const MatrixInput& input);

/// Checks CSR arrays likewise, but keeps each entry in its place, with a value of 1.
template <class T>
HostCsr<T> read_pattern(const MatrixInput& input);

}  // namespace clrt::detail
