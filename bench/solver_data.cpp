#include "solver_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "harness.hpp"

namespace bench {

SolverData::SolverData(std::uint64_t seed, const std::vector<int>& lengths, std::size_t band)
    : x(lengths.size()), w(lengths.size()) {
  std::mt19937_64 random{seed};
  const auto draw = [&] { return std::uniform_real_distribution{0.5, 1.5}(random); };
  const std::size_t rows = lengths.size();
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t length = std::min<std::size_t>(lengths[row], rows);
    const std::size_t window = std::min(std::max(band, 2 * length), rows);
    const std::size_t first = std::min(row - std::min(row, window / 2), rows - window);
    // Sorted draws from a shorter window, each moved on by its rank, are distinct.
    const std::size_t begin = columns.size();
    for (std::size_t i = 0; i < length; ++i) {
      columns.push_back(static_cast<int>(first + random() % (window - length + 1)));
      values.push_back(draw());
    }
    std::sort(columns.begin() + static_cast<std::ptrdiff_t>(begin), columns.end());
    for (std::size_t i = 0; i < length; ++i) columns[begin + i] += static_cast<int>(i);
    offsets.push_back(static_cast<int>(columns.size()));
  }
  std::ranges::generate(x, draw);
  std::ranges::generate(w, draw);
}

void SolverData::check(const RoundResult& result, bool with_scalars) const {
  const auto close = [](double value, double expected) {
    return std::abs(value - expected) <= 1e-10 * std::abs(expected);
  };
  bool rows_agree = result.y.size() == x.size();
  double xy = 0;
  double wy = 0;
  double yy = 0;
  for (std::size_t row = 0; row < x.size() && rows_agree; ++row) {
    double y = 0;
    for (int entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      y += values[entry] * x[columns[entry]];
    rows_agree = close(result.y[row], y);
    xy += x[row] * y;
    wy += w[row] * y;
    yy += y * y;
  }
  verify(rows_agree, "a row of A x is wrong");
  verify(!with_scalars || (close(result.reciprocal, 1 / xy) && close(result.sum, xy + wy) &&
                           close(result.norm, std::sqrt(yy))),
         "a scalar is wrong");
}

SpringData::SpringData(std::uint64_t seed, std::size_t size, int row_length, std::size_t band)
    : b(size) {
  std::mt19937_64 random{seed};
  std::uniform_real_distribution uniform{0.0, 1.0};
  const auto add = [&](std::size_t row, std::size_t column, double value) {
    rows.push_back(row);
    columns.push_back(column);
    values.push_back(value);
  };
  for (std::size_t i = 0; i < size; ++i) {
    b[i] = uniform(random) - 0.5;
    add(i, i, 4e-6);
    for (int spring = 0; spring < row_length / 2 && i != 0; ++spring) {
      const std::size_t j = i - 1 - random() % std::min(i, band / 2);
      const double stiffness = std::pow(10, -12 * uniform(random));
      add(i, i, stiffness);
      add(j, j, stiffness);
      add(i, j, -stiffness);
      add(j, i, -stiffness);
    }
  }
}

double SpringData::residual_of(const std::vector<double>& x) const {
  std::vector<double> r = b;
  for (std::size_t entry = 0; entry < values.size(); ++entry) {
    r[rows[entry]] -= values[entry] * x[columns[entry]];
  }
  return std::sqrt(std::inner_product(r.begin(), r.end(), r.begin(), 0.0) /
                   std::inner_product(b.begin(), b.end(), b.begin(), 0.0));
}

std::vector<int> power_law_lengths(std::uint64_t seed, std::size_t rows) {
  std::mt19937_64 random{seed};
  std::vector<int> lengths(rows);
  for (int& length : lengths) {
    const double tail = 1 - std::uniform_real_distribution{0.0, 1.0}(random);
    length = static_cast<int>(std::min(4 * std::pow(tail, -1 / 1.2), static_cast<double>(rows)));
  }
  return lengths;
}

}  // namespace bench
