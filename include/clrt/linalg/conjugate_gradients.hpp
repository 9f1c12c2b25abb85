#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "clrt/linalg/csr_matrix.hpp"

namespace clrt {

struct SolveOptions {
  /// The relative residual to reach: |b - A x| / |b|.
  double tolerance = 1e-8;
  /// By default, ten times the number of rows, and at least 1000.
  std::optional<std::uint64_t> max_steps;
  /// Preconditions with the diagonal. A zero on it then throws InvalidArgument, naming the row.
  bool jacobi = false;
  /// Gets each entry of the history as it arrives, with its number of steps.
  std::function<void(std::uint64_t steps, double residual)> progress;
};

enum class SolveEnd {
  converged,  ///< The true residual meets the tolerance.
  stagnated,  ///< Rounding keeps the true residual above it.
  step_limit,
  breakdown,  ///< A step met curvature of the wrong sign, or a value that is not finite.
};

struct SolveResult {
  SolveEnd end = SolveEnd::converged;
  std::uint64_t steps = 0;
  /// The true relative residual of the x that is left.
  double residual = 0;
  /// The relative residual at the start and after each step, as the recurrence has it.
  std::vector<double> history;
};

/// Solves A x = b for a symmetric positive definite A, starting from what x holds. Blocks.
template <class T>
SolveResult conjugate_gradients(Queue& queue, const CsrMatrix<T>& a,
                                const View<const detail::Exactly<T>>& b,
                                const View<detail::Exactly<T>>& x,
                                const SolveOptions& options = {});

}  // namespace clrt
