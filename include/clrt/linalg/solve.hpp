// What the solvers take and give.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "clrt/flow/run_until.hpp"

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
  /// For a matrix of over about two million entries, `automatic` is `chained` on every device.
  Launches launches = Launches::automatic;
};

enum class SolveEnd {
  converged,  ///< The true residual meets the tolerance, and the scaled one confirms it.
  stagnated,  ///< Rounding keeps one of them too high.
  breakdown,  ///< The next step could not be taken, and `SolveResult::breakdown` says why.
  step_limit,
  timeout,
  cancelled,
};

enum class Breakdown {
  none,
  not_finite,  ///< A value overflowed, or A, b or x holds one that is not finite.
  curvature,   ///< Conjugate gradients: p . A p is not positive, so A is not positive definite.
  rho,         ///< BiCGStab: the residual is orthogonal to the first.
  alpha,       ///< BiCGStab: A p is orthogonal to the first residual.
  omega,       ///< BiCGStab: A s is orthogonal to the half step's residual s.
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
  /// `none`, unless `end` is `breakdown`.
  Breakdown breakdown = Breakdown::none;

  bool converged() const noexcept { return end == SolveEnd::converged; }
};

}  // namespace clrt
