#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "clrt/flow/step_log.hpp"
#include "clrt/linalg/csr_matrix.hpp"
#include "clrt/linalg/solve.hpp"

namespace clrt::detail {

/// What the methods share. Rounding makes a recurrence's residual drift below the true one. So a
/// solver works in descents: each starts from the true residual and runs on the device until the
/// recurrence meets the goal. The true residual then says whether to accept x, descend again, or
/// give up.
///
/// A few huge rows, such as penalties, can make up all of |b| and hide the residual of the rest. So
/// an x that passes is judged again with each row divided by its diagonal, and if it fails that,
/// further descents aim at this scaled residual.
template <class T>
class Solver {
 public:
  /// Throws InvalidArgument for a system or options that no method takes.
  Solver(Queue& queue, const CsrMatrix<T>& a, const View<const T>& b, const View<T>& x,
         const SolveOptions& options);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  SolveResult solve();

 protected:
  using Limits = std::numeric_limits<T>;

  enum class Aim { residual, scaled_residual };

  /// Reduces the residual in `r_` by `factor`, or says what kept it from that.
  virtual std::optional<SolveEnd> descend(Aim aim, double factor) = 0;

  /// Runs steps, each of which sets `record` to its residual over the descent's first. Returns
  /// nothing if one of them stopped the loop.
  std::optional<SolveEnd> run_steps(const std::function<void(const View<T>& record)>& step);
  SolveEnd break_down(Breakdown cause);
  double norm_of(const Expression& elements);
  /// The norm of `vector` over the diagonal.
  double scaled_norm(const View<const T>& vector);

  Queue& queue_;
  const CsrMatrix<T>& a_;
  const View<T>& x_;
  const SolveOptions& options_;
  View<const T> diagonal_;
  bool jacobi_ = options_.preconditioner == Preconditioner::jacobi;
  Buffer<T> r_;
  Scalar<T> norm_{queue_};  // of the true residual at the start of the descent

 private:
  using Clock = std::chrono::steady_clock;

  SolveEnd descend_until_end();
  SolveEnd refine();
  SolveEnd descend_until_met(Aim aim);
  bool is_met(Aim aim) const;
  void measure_residuals();
  void report_progress();

  const View<const T>& b_;
  const double tolerance_ = options_.tolerance.value_or(std::is_same_v<T, float> ? 1e-5 : 1e-8);
  const std::uint64_t max_steps_;
  const Clock::time_point start_ = Clock::now();
  SolveResult result_;
  std::optional<std::uint64_t> reported_steps_;
  bool has_full_diagonal_ = false;
  double b_norm_ = 0;
  double scaled_b_norm_ = 0;    // 0 if the diagonal has a zero
  double scaled_rounding_ = 0;  // the scaled residual that the last bits of x can cause
  Scalar<T> measured_{queue_};
};

extern template class Solver<float>;
extern template class Solver<double>;

}  // namespace clrt::detail
