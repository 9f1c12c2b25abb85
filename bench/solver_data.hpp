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

/// Lengths with a Pareto tail of index 1.2: most rows have a few entries, and a few have very many.
std::vector<int> power_law_lengths(std::uint64_t seed, std::size_t rows);

}  // namespace bench
