#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "clrt/linalg/csr_matrix.hpp"

namespace clrt {

enum class Preconditioner {
  none,
  jacobi,  ///< The diagonal. A zero on it throws InvalidArgument, naming the row.
};

struct SolveOptions {
  /// The relative residual to reach: |b - A x| / |b|. By default 1e-8, or 1e-5 in float. The
  /// solver then goes on until the scaled residual is within ten times as much.
  std::optional<double> tolerance;
  /// By default, ten times the number of rows, and at least 1000.
  std::optional<std::uint64_t> max_steps;
  Preconditioner preconditioner = Preconditioner::none;

  /// The rest are as in `LoopOptions`. `progress` also gets the history's latest residual.
  std::optional<std::chrono::steady_clock::duration> timeout;
  const std::atomic<bool>* cancel = nullptr;
  std::function<void(std::uint64_t steps, double residual)> progress;
  Wait wait = Wait::driver;
};

enum class SolveEnd {
  converged,  ///< The true residual meets the tolerance, and the scaled one confirms it.
  stagnated,  ///< Rounding keeps one of them too high.
  breakdown,  ///< A step met curvature of the wrong sign, or a value that is not finite.
  step_limit,
  timeout,
  cancelled,
};

struct SolveResult {
  SolveEnd end = SolveEnd::converged;
  std::uint64_t steps = 0;
  /// The true relative residual of the x that is left.
  double residual = 0;
  /// The relative residual at the start and after each step, as the recurrence has it.
  std::vector<double> history;
  /// As `residual`, with each row of A and b divided by its diagonal entry, so that no row counts
  /// for more by being large. Where the diagonal has a zero, it is `residual`.
  double scaled_residual = 0;

  bool converged() const noexcept { return end == SolveEnd::converged; }
};

/// Solves A x = b for a symmetric positive definite A, starting from what x holds. However it
/// ends, x holds the result of the last step that was taken, unless that would give up a
/// tolerance once met. Blocks.
template <class T>
SolveResult conjugate_gradients(Queue& queue, const CsrMatrix<T>& a,
                                const View<const detail::Exactly<T>>& b,
                                const View<detail::Exactly<T>>& x,
                                const SolveOptions& options = {});

}  // namespace clrt
