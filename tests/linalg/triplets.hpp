#pragma once

#include "support/device_test.hpp"

namespace clrt::test {

/// A matrix on the host, in the simplest form there is.
template <class T>
struct Triplets {
  void add(std::size_t row, std::size_t column, double value) {
    row_indices.push_back(row);
    column_indices.push_back(column);
    values.push_back(static_cast<T>(value));
  }

  CsrMatrix<T> upload(Queue& queue) const {
    return CsrMatrix<T>::from_triplets(queue, rows, columns, row_indices, column_indices, values);
  }

  std::vector<long double> times(const std::vector<T>& x) const {
    std::vector<long double> y(rows);
    for (std::size_t i = 0; i < values.size(); ++i) {
      y[row_indices[i]] += static_cast<long double>(values[i]) * x[column_indices[i]];
    }
    return y;
  }

  std::size_t rows;
  std::size_t columns;
  std::vector<std::size_t> row_indices;
  std::vector<std::size_t> column_indices;
  std::vector<T> values;
};

}  // namespace clrt::test
