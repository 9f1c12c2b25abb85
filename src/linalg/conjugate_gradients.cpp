#include "clrt/linalg/conjugate_gradients.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "clrt/flow/step_log.hpp"
#include "clrt/primitives/copy.hpp"
#include "clrt/runtime/error.hpp"
#include "linalg/elementwise.hpp"
#include "linalg/sparse_matrix.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/views.hpp"

namespace clrt {
namespace {

constexpr std::string_view operation = "solve";

/// Rounding makes the recurrence's residual drift below the true one. So the solver works in
/// descents: each starts from the true residual and runs on the device until the recurrence meets
/// the goal. The true residual then says whether to accept x, descend again, or give up.
template <class T>
class Solver {
 public:
  Solver(Queue& queue, const CsrMatrix<T>& a, const View<const T>& b, const View<T>& x,
         const SolveOptions& options)
      : queue_(queue), a_(a), b_(b), x_(x), options_(options) {}

  SolveResult solve() {
    result_.end = descend_until_end();
    if (reported_steps_ != result_.steps) report_progress();
    return std::move(result_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Limits = std::numeric_limits<T>;

  SolveEnd descend_until_end() {
    evaluate(queue_, {set(norm_, nrm2(b_))});
    b_norm_ = norm_.read(queue_);
    if (b_norm_ == 0) {
      fill(queue_, x_, 0);
      result_.history.push_back(0);
      return SolveEnd::converged;
    }
    measure_residual();
    result_.history.push_back(result_.residual);

    const std::uint64_t max_steps =
        options_.max_steps.value_or(std::max<std::uint64_t>(10 * b_.size(), 1000));
    double expected = std::numeric_limits<double>::infinity();  // at most, after a descent
    std::optional<SolveEnd> cut_short;
    for (; !(result_.residual <= tolerance_); measure_residual()) {
      if (!std::isfinite(result_.residual)) return SolveEnd::breakdown;
      if (cut_short) return *cut_short;
      if (result_.steps == max_steps) return SolveEnd::step_limit;
      if (result_.residual > expected) return SolveEnd::stagnated;
      // After a near miss, aim well below the tolerance. Only a descent that aimed for a quarter of
      // its start, and did not even halve it, shows stagnation.
      const double goal = result_.steps == 0 ? tolerance_ : tolerance_ / 4;
      const double factor = std::max(goal / result_.residual, double{Limits::epsilon()});
      if (factor <= 0.25) expected = result_.residual / 2;
      cut_short = descend(factor, max_steps - result_.steps);
    }
    return SolveEnd::converged;
  }

  /// Leaves b - A x in r, and its norm in `norm_`.
  void measure_residual() {
    multiply(queue_, a_, x_, r_);
    detail::xpby(queue_, detail::raw_of(b_), -1, detail::raw_of(r_), {set(norm_, nrm2(r_))});
    result_.residual = std::isfinite(b_norm_) ? norm_.read(queue_) / b_norm_ : Limits::quiet_NaN();
  }

  /// Reduces the residual by `factor`, or says what kept it from that.
  std::optional<SolveEnd> descend(double factor, std::uint64_t max_steps) {
    // The recurrence starts at a norm of 1, so that the scale of b does not reach its dot products.
    detail::divide_by(queue_, detail::raw_of(r_), norm_);
    precondition({set(rz_, dot(r_, z_))});
    copy(queue_, z_, p_);
    multiply(queue_, a_, p_, q_, {set(alpha_, rz_ / dot(p_, q_))});
    const T alpha = alpha_.read(queue_);
    if (!(alpha > 0) || std::isinf(alpha * norm_.read(queue_))) return SolveEnd::breakdown;

    T reached = 1;
    StepLog<T> log{queue_, [&](std::uint64_t, T norm) {
                     ++result_.steps;
                     reached = norm;
                     result_.history.push_back(norm * result_.residual);
                   }};
    // The stopping step runs to its end, so the search for a breakdown comes last: x is updated
    // only with an alpha that has passed.
    const auto enqueue = [&](Step step) {
      axpy(queue_, alpha_ * norm_, p_, x_);
      axpy(queue_, -alpha_, q_, r_,
           {set(r_norm_, nrm2(r_)), set(log.record(step), r_norm_), stop_if(r_norm_ <= factor)});
      precondition({set(next_rz_, dot(r_, z_)), set(beta_, next_rz_ / rz_), set(rz_, next_rz_)});
      detail::xpby(queue_, detail::raw_of(z_), beta_, detail::raw_of(p_));
      multiply(queue_, a_, p_, q_,
               {set(alpha_, rz_ / dot(p_, q_)), stop_if(!(alpha_ > 0)),
                stop_if(alpha_ * norm_ > Limits::max())});
    };
    const LoopEnd end = run_until(queue_, max_steps, enqueue, loop_options()).end;
    if (end == LoopEnd::step_limit) return SolveEnd::step_limit;
    if (end == LoopEnd::timeout) return SolveEnd::timeout;
    if (end == LoopEnd::cancelled) return SolveEnd::cancelled;
    if (reached <= static_cast<T>(factor)) return {};
    return SolveEnd::breakdown;
  }

  /// All descents share one timeout.
  LoopOptions loop_options() {
    LoopOptions loop{.cancel = options_.cancel,
                     .progress = [this](std::uint64_t) { report_progress(); },
                     .wait = options_.wait};
    if (const auto timeout = options_.timeout) {
      loop.timeout = *timeout - std::min(*timeout, Clock::now() - start_);
    }
    return loop;
  }

  void precondition(Statements then) {
    if (!jacobi_) return evaluate(queue_, then);
    detail::divide(queue_, detail::raw_of(r_), detail::raw_of(a_)->diagonal, detail::raw_of(z_),
                   then);
  }

  void report_progress() {
    reported_steps_ = result_.steps;
    if (options_.progress) options_.progress(result_.steps, result_.history.back());
  }

  Queue& queue_;
  const CsrMatrix<T>& a_;
  const View<const T>& b_;
  const View<T>& x_;
  const SolveOptions& options_;
  const double tolerance_ = options_.tolerance.value_or(std::is_same_v<T, float> ? 1e-5 : 1e-8);
  const bool jacobi_ = options_.preconditioner == Preconditioner::jacobi;
  const Clock::time_point start_ = Clock::now();
  SolveResult result_;
  std::optional<std::uint64_t> reported_steps_;
  double b_norm_ = 0;

  // The residual, the same preconditioned, the direction, and A times that.
  Buffer<T> r_{queue_, b_.size()};
  View<T> z_ = jacobi_ ? Buffer<T>{queue_, b_.size()}.slice(0) : r_.slice(0);
  Buffer<T> p_{queue_, b_.size()};
  Buffer<T> q_{queue_, b_.size()};

  Scalar<T> norm_{queue_};  // of the true residual at the start of the descent
  Scalar<T> r_norm_{queue_};
  Scalar<T> rz_{queue_};
  Scalar<T> next_rz_{queue_};
  Scalar<T> alpha_{queue_};
  Scalar<T> beta_{queue_};
};

}  // namespace

template <class T>
SolveResult conjugate_gradients(Queue& queue, const CsrMatrix<T>& a,
                                const View<const detail::Exactly<T>>& b,
                                const View<detail::Exactly<T>>& x, const SolveOptions& options) {
  using detail::concat;
  if (a.rows() != a.columns() || b.size() != a.rows() || x.size() != a.rows()) {
    throw InvalidArgument(
        operation, concat("the matrix is ", a.rows(), " by ", a.columns(), ", b has ", b.size(),
                          " elements and x has ", x.size(), "; all must be equal"));
  }
  if (overlap(detail::raw_of(b), detail::raw_of(x))) {
    throw InvalidArgument(operation, "b and x overlap");
  }
  if (options.tolerance && !(*options.tolerance >= 0)) {
    throw InvalidArgument(operation, concat("the tolerance is ", *options.tolerance));
  }
  if (const auto row = detail::raw_of(a)->first_zero_on_diagonal;
      row && options.preconditioner == Preconditioner::jacobi) {
    throw InvalidArgument(operation, concat("Jacobi divides by the diagonal, which is zero in row ",
                                            *row, ", counting from 0"));
  }
  return Solver<T>{queue, a, b, x, options}.solve();
}

template SolveResult conjugate_gradients(Queue&, const CsrMatrix<float>&, const View<const float>&,
                                         const View<float>&, const SolveOptions&);
template SolveResult conjugate_gradients(Queue&, const CsrMatrix<double>&,
                                         const View<const double>&, const View<double>&,
                                         const SolveOptions&);

}  // namespace clrt
