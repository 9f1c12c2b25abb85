#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clrt/linalg/csr_matrix.hpp"

namespace clrt::detail {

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

}  // namespace clrt::detail
