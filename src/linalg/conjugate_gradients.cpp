#include "clrt/linalg/conjugate_gradients.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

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
///
/// A few huge rows, such as penalties, can make up all of |b| and hide the residual of the rest. So
/// an x that passes is judged again with each row divided by its diagonal, and if it fails that,
/// further descents aim at this scaled residual.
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

  enum class Aim { residual, scaled_residual };

  SolveEnd descend_until_end() {
    evaluate(queue_, {set(norm_, nrm2(b_))});
    b_norm_ = norm_.read(queue_);
    if (b_norm_ == 0) {
      fill(queue_, x_, 0);
      result_.history.push_back(0);
      return SolveEnd::converged;
    }
    if (!detail::raw_of(a_)->first_zero_on_diagonal) scaled_b_norm_ = scaled_norm(b_);
    measure_residuals();
    result_.history.push_back(result_.residual);

    if (options_.preconditioner == Preconditioner::jacobi) use_jacobi();
    const SolveEnd end = descend_until_met(Aim::residual);
    return end == SolveEnd::converged && !is_met(Aim::scaled_residual) ? refine() : end;
  }

  /// Goes on from an x that meets the tolerance, and leaves one that still does. If it is cut
  /// short, half the digits asked for are enough to show that x is no false solution.
  SolveEnd refine() {
    const Buffer<T> unrefined = duplicate(queue_, x_);
    use_jacobi();  // without which the small rows would hardly move
    SolveEnd end = SolveEnd::converged;
    while (end == SolveEnd::converged && !is_met(Aim::scaled_residual)) {
      end = descend_until_met(Aim::scaled_residual);
      if (end == SolveEnd::converged) end = descend_until_met(Aim::residual);
    }
    if (!is_met(Aim::residual)) {
      copy(queue_, unrefined, x_);
      measure_residuals();
    }
    return result_.scaled_residual <= std::sqrt(tolerance_) ? SolveEnd::converged : end;
  }

  SolveEnd descend_until_met(Aim aim) {
    const std::uint64_t max_steps =
        options_.max_steps.value_or(std::max<std::uint64_t>(10 * b_.size(), 1000));
    const double& residual = aim == Aim::residual ? result_.residual : result_.scaled_residual;
    double expected = std::numeric_limits<double>::infinity();  // at most, after a descent
    std::optional<SolveEnd> cut_short;
    for (; !is_met(aim); measure_residuals()) {
      if (!std::isfinite(residual)) return SolveEnd::breakdown;
      if (cut_short) return *cut_short;
      if (result_.steps == max_steps) return SolveEnd::step_limit;
      if (residual > expected) return SolveEnd::stagnated;
      // After a near miss, aim well below the tolerance. Only a descent that aimed for a quarter of
      // its start, and did not even halve it, shows stagnation.
      const double goal = result_.steps == 0 ? tolerance_ : tolerance_ / 4;
      const double factor = std::max(goal / residual, double{Limits::epsilon()});
      if (factor <= 0.25) expected = residual / 2;
      cut_short = descend(aim, factor, max_steps - result_.steps);
    }
    return SolveEnd::converged;
  }

  /// The scaled residual gets some room, so that rows of ordinary spread cost no further steps.
  bool is_met(Aim aim) const {
    if (aim == Aim::residual) return result_.residual <= tolerance_;
    return result_.scaled_residual <= 10 * std::max(tolerance_, scaled_rounding_);
  }

  /// Leaves b - A x in r, and its norm in `norm_`.
  void measure_residuals() {
    multiply(queue_, a_, x_, r_);
    detail::xpby(queue_, detail::raw_of(b_), -1, detail::raw_of(r_), {set(norm_, nrm2(r_))});
    result_.residual = std::isfinite(b_norm_) ? norm_.read(queue_) / b_norm_ : Limits::quiet_NaN();
    result_.scaled_residual = result_.residual;
    if (!std::isnormal(scaled_b_norm_)) return;

    result_.scaled_residual = scaled_norm(r_) / scaled_b_norm_;
    evaluate(queue_, {set(measured_, nrm2(x_))});
    scaled_rounding_ = 4 * Limits::epsilon() * (measured_.read(queue_) / scaled_b_norm_);
  }

  /// The norm of `vector` over the diagonal.
  double scaled_norm(const View<const T>& vector) {
    over_diagonal(vector, q_, {set(measured_, nrm2(q_))});
    return measured_.read(queue_);
  }

  /// Reduces a residual by `factor`, or says what kept it from that.
  std::optional<SolveEnd> descend(Aim aim, double factor, std::uint64_t max_steps) {
    // The recurrence starts at a norm of 1, so that the scale of b does not reach its dot products.
    detail::divide_by(queue_, detail::raw_of(r_), norm_);
    const double goal = aim == Aim::residual ? factor : factor * scaled_norm(r_);
    precondition({set(rz_, dot(r_, z_))});
    copy(queue_, z_, p_);
    multiply(queue_, a_, p_, q_, {set(alpha_, rz_ / dot(p_, q_))});
    const T alpha = alpha_.read(queue_);
    if (!(alpha > 0) || std::isinf(alpha * norm_.read(queue_))) return SolveEnd::breakdown;

    StepLog<T> log{queue_, [&](std::uint64_t, T norm) {
                     ++result_.steps;
                     result_.history.push_back(norm * result_.residual);
                   }};
    // The stopping step runs to its end, so the search for a breakdown comes last: x is updated
    // only with an alpha that has passed.
    const auto enqueue = [&](Step step) {
      axpy(queue_, alpha_ * norm_, p_, x_);
      if (aim == Aim::residual) {
        axpy(queue_, -alpha_, q_, r_,
             {set(reached_, nrm2(r_)), set(log.record(step), reached_), stop_if(reached_ <= goal)});
      } else {
        axpy(queue_, -alpha_, q_, r_, {set(log.record(step), nrm2(r_))});
        precondition({set(reached_, nrm2(z_)), stop_if(reached_ <= goal)});
      }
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
    if (reached_.read(queue_) <= static_cast<T>(goal)) return {};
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

  void use_jacobi() {
    if (!std::exchange(jacobi_, true)) z_ = Buffer<T>{queue_, b_.size()}.slice(0);
  }

  void precondition(Statements then) {
    if (!jacobi_) return evaluate(queue_, then);
    over_diagonal(r_, z_, then);
  }

  void over_diagonal(const View<const T>& vector, const View<T>& result, Statements then) {
    detail::divide(queue_, detail::raw_of(vector), detail::raw_of(a_)->diagonal,
                   detail::raw_of(result), then);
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
  const Clock::time_point start_ = Clock::now();
  SolveResult result_;
  std::optional<std::uint64_t> reported_steps_;
  bool jacobi_ = false;
  double b_norm_ = 0;
  double scaled_b_norm_ = 0;    // 0 if the diagonal has a zero
  double scaled_rounding_ = 0;  // the scaled residual that the last bits of x can cause

  // The residual, the same preconditioned, the direction, and A times that.
  Buffer<T> r_{queue_, b_.size()};
  View<T> z_ = r_.slice(0);
  Buffer<T> p_{queue_, b_.size()};
  Buffer<T> q_{queue_, b_.size()};

  Scalar<T> norm_{queue_};     // of the true residual at the start of the descent
  Scalar<T> reached_{queue_};  // by the recurrence, for the residual that is aimed at
  Scalar<T> measured_{queue_};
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
