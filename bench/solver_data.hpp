#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

/// What one round computes: y = A x, x.y, w.y, 1 / x.y, x.y + w.y, and |y|.
struct RoundResult {
  std::vector<double> y;
  double reciprocal = 0;
  double sum = 0;
  double norm = 0;
};

/// A square CSR matrix and two vectors, all with random positive values.
struct SolverData {
  /// Row i has `lengths[i]` entries, in random columns of a window of `band` round the diagonal.
  /// A row that needs more room has a wider window.
  SolverData(std::uint64_t seed, const std::vector<int>& lengths, std::size_t band);

  /// Verifies `result` against the host's arithmetic; its scalars only if `with_scalars`.
  void check(const RoundResult& result, bool with_scalars) const;

  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;
  std::vector<double> x;
  std::vector<double> w;
};

/// A symmetric positive definite system, as triplets: random springs within a band, each node also
/// held by a weak one. Stiffnesses span twelve decades, so that a large one takes hundreds of
/// steps.
struct SpringData {
  /// A row has about `row_length` entries.
  SpringData(std::uint64_t seed, std::size_t size, int row_length, std::size_t band);

  /// |b - A x| / |b|, by the host's arithmetic.
  double residual_of(const std::vector<double>& x) const;

  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  std::vector<double> values;
  std::vector<double> b;
};

/// Lengths with a Pareto tail of index 1.2: most rows have a few entries, and a few have very many.
std::vector<int> power_law_lengths(std::uint64_t seed, std::size_t rows);

}  // namespace bench
