#include "linalg/solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "clrt/primitives/copy.hpp"
#include "clrt/runtime/error.hpp"
#include "linalg/sparse_matrix.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view solving = "solve";

/// Residence pays where launches and meetings take as long as the work. A larger matrix needs more
/// groups in flight than the registers of a whole step leave room for.
Launches launches_for(const Queue& queue, const SparseMatrix& a, Launches asked) {
  const bool is_small =
      a.levels.front().blocks.size() <= 2 * queue.context().device().compute_units;
  return asked == Launches::automatic && !is_small ? Launches::chained : asked;
}

/// These come of the choice of the first residual, so a fresh start may get past them.
bool may_pass(Breakdown cause) {
  return cause == Breakdown::rho || cause == Breakdown::alpha || cause == Breakdown::omega;
}

}  // namespace

template <class T>
Solver<T>::Solver(Queue& queue, const CsrMatrix<T>& a, const View<const T>& b, const View<T>& x,
                  const SolveOptions& options)
    : queue_(queue),
      a_(a),
      x_(x),
      options_(options),
      b_(b),
      max_steps_(options.max_steps.value_or(std::max<std::uint64_t>(10 * b.size(), 1000))) {
  if (a.rows() != a.columns() || b.size() != a.rows() || x.size() != a.rows()) {
    throw InvalidArgument(
        solving, concat("the matrix is ", a.rows(), " by ", a.columns(), ", b has ", b.size(),
                        " elements and x has ", x.size(), "; all must be equal"));
  }
  if (overlap(raw_of(b), raw_of(x))) throw InvalidArgument(solving, "b and x overlap");
  if (overlap(raw_of(a)->levels.back().values, raw_of(x))) {
    throw InvalidArgument(solving, "x overlaps the matrix's values");
  }
  if (!(tolerance_ >= 0)) throw InvalidArgument(solving, concat("the tolerance is ", tolerance_));
  const auto [diagonal, zero] = diagonal_of<T>(queue, *raw_of(a));
  if (zero && jacobi_) {
    throw InvalidArgument(solving, concat("Jacobi divides by the diagonal, which is zero in row ",
                                          *zero, ", counting from 0"));
  }
  diagonal_ = View<const T>{diagonal};
  has_full_diagonal_ = !zero;
  r_ = Buffer<T>{queue, b.size()};
}

template <class T>
SolveResult Solver<T>::solve() {
  result_.end = descend_until_end();
  if (result_.end != SolveEnd::breakdown) result_.breakdown = Breakdown::none;
  if (reported_steps_ != result_.steps) report_progress();
  return std::move(result_);
}

template <class T>
SolveEnd Solver<T>::descend_until_end() {
  b_norm_ = norm_of(b_);
  if (b_norm_ == 0) {
    clrt::fill(queue_, x_, 0);
    result_.history.push_back(0);
    return SolveEnd::converged;
  }
  if (has_full_diagonal_) scaled_b_norm_ = scaled_norm(b_);
  measure_residuals();
  result_.history.push_back(result_.residual);

  const SolveEnd end = descend_until_met(Aim::residual);
  return end == SolveEnd::converged && !is_met(Aim::scaled_residual) ? refine() : end;
}

/// Goes on from an x that meets the tolerance, and leaves one that still does. If it is cut short,
/// half the digits asked for are enough to show that x is no false solution.
template <class T>
SolveEnd Solver<T>::refine() {
  const Buffer<T> unrefined = duplicate(queue_, x_);
  jacobi_ = true;  // without which the small rows would hardly move
  SolveEnd end = SolveEnd::converged;
  while (end == SolveEnd::converged && !is_met(Aim::scaled_residual)) {
    end = descend_until_met(Aim::scaled_residual);
    if (end == SolveEnd::converged) end = descend_until_met(Aim::residual);
  }
  if (!is_met(Aim::residual)) {
    clrt::copy(queue_, unrefined, x_);
    measure_residuals();
  }
  return result_.scaled_residual <= std::sqrt(tolerance_) ? SolveEnd::converged : end;
}

template <class T>
SolveEnd Solver<T>::descend_until_met(Aim aim) {
  constexpr double any = std::numeric_limits<double>::infinity();
  const double& residual = aim == Aim::residual ? result_.residual : result_.scaled_residual;
  double expected = any;  // at most, after a descent
  double at_breakdown = any;
  std::optional<SolveEnd> cut_short;
  for (; !is_met(aim); measure_residuals()) {
    if (!std::isfinite(residual)) return break_down(Breakdown::not_finite);
    if (cut_short == SolveEnd::breakdown && may_pass(result_.breakdown) &&
        residual < at_breakdown) {
      at_breakdown = residual;
      expected = any;
    } else if (cut_short) {
      return *cut_short;
    }
    if (result_.steps == max_steps_) return SolveEnd::step_limit;
    if (residual > expected) return SolveEnd::stagnated;
    // After a near miss, aim well below the tolerance. Only a descent that aimed for a quarter of
    // its start, and did not even halve it, shows stagnation.
    const double goal = result_.steps == 0 ? tolerance_ : tolerance_ / 4;
    const double factor = std::max(goal / residual, double{Limits::epsilon()});
    if (factor <= 0.25) expected = residual / 2;
    cut_short = descend(aim, factor);
  }
  return SolveEnd::converged;
}

/// The scaled residual gets some room, so that rows of ordinary spread cost no further steps.
template <class T>
bool Solver<T>::is_met(Aim aim) const {
  if (aim == Aim::residual) return result_.residual <= tolerance_;
  return result_.scaled_residual <= 10 * std::max(tolerance_, scaled_rounding_);
}

/// Leaves b - A x in r, and its norm in `norm_`.
template <class T>
void Solver<T>::measure_residuals() {
  clrt::multiply(queue_, a_, x_, r_, {assign(r_, b_ - r_), set(norm_, nrm2(r_))});
  result_.residual = std::isfinite(b_norm_) ? norm_.read(queue_) / b_norm_ : Limits::quiet_NaN();
  result_.scaled_residual = result_.residual;
  if (!std::isnormal(scaled_b_norm_)) return;

  result_.scaled_residual = scaled_norm(r_) / scaled_b_norm_;
  scaled_rounding_ = 4 * Limits::epsilon() * (norm_of(x_) / scaled_b_norm_);
}

template <class T>
double Solver<T>::norm_of(const Expression& elements) {
  evaluate(queue_, {set(measured_, nrm2(elements))});
  return measured_.read(queue_);
}

template <class T>
double Solver<T>::scaled_norm(const View<const T>& vector) {
  return norm_of(vector / diagonal_);
}

template <class T>
std::optional<SolveEnd> Solver<T>::run_steps(const std::function<void(const View<T>&)>& step) {
  StepLog<T> log{queue_, [&](std::uint64_t, T reached) {
                   ++result_.steps;
                   result_.history.push_back(reached * result_.residual);
                   result_.breakdown = Breakdown::none;
                 }};
  LoopOptions loop{.cancel = options_.cancel,
                   .progress = [this](std::uint64_t) { report_progress(); },
                   .wait = options_.wait,
                   .launches = launches_for(queue_, *raw_of(a_), options_.launches)};
  if (const auto timeout = options_.timeout) {  // all descents share it
    loop.timeout = *timeout - std::min(*timeout, Clock::now() - start_);
  }
  const auto body = [&](Step current) { step(log.record(current)); };
  const LoopEnd end = run_grid(queue_, max_steps_ - result_.steps, body, loop).end;
  if (end == LoopEnd::step_limit) return SolveEnd::step_limit;
  if (end == LoopEnd::timeout) return SolveEnd::timeout;
  if (end == LoopEnd::cancelled) return SolveEnd::cancelled;
  return {};
}

/// If a fresh start cannot take a single step, the cause remains the one that led to it.
template <class T>
SolveEnd Solver<T>::break_down(Breakdown cause) {
  if (!may_pass(result_.breakdown) || !may_pass(cause)) result_.breakdown = cause;
  return SolveEnd::breakdown;
}

template <class T>
void Solver<T>::report_progress() {
  reported_steps_ = result_.steps;
  if (options_.progress) options_.progress(result_.steps, result_.history.back());
}

template class Solver<float>;
template class Solver<double>;

}  // namespace clrt::detail
