// H. A. van der Vorst's method (SIAM J. Sci. Stat. Comput. 13, 1992). Jacobi divides each row by
// its diagonal, so the recurrence does not depend on the rows' scales.
#include "clrt/linalg/bicgstab.hpp"

#include <cmath>

#include "linalg/solver.hpp"

namespace clrt {
namespace {

template <class T>
class BiCgStab : public detail::Solver<T> {
  using Base = detail::Solver<T>;
  using Base::a_, Base::diagonal_, Base::jacobi_, Base::norm_, Base::queue_, Base::r_, Base::x_;
  using typename Base::Aim, typename Base::Limits;

 public:
  using Base::Base;

 private:
  /// Below this share of the residual's norm, rho counts as 0.
  static constexpr T least_rho = Limits::epsilon() * Limits::epsilon();

  std::optional<SolveEnd> descend(Aim aim, double factor) override {
    // The recurrence starts at a norm of 1, so that the scale of b does not reach its dot products.
    evaluate(queue_, {assign(r_, preconditioned(r_)), set(unit_, nrm2(r_))});
    evaluate(queue_,
             {assign(r_, r_ / unit_), assign(first_, r_), assign(p_, r_), set(rho_, dot(r_, r_))});
    multiply_preconditioned(p_, v_, {set(alpha_, rho_ / dot(first_, v_))});
    if (!std::isfinite(alpha_.read(queue_) * unit_.read(queue_))) return break_down_on_alpha();
    // The cosine between r and A r is 1 / (alpha |v|), and may be nothing but rounding.
    if (std::abs(alpha_.read(queue_)) * this->norm_of(v_) > 0.25 / Limits::epsilon()) {
      return this->break_down(Breakdown::alpha);
    }

    const auto end = this->run_steps([&](const View<T>& record) { step(aim, factor, record); });
    if (end) return end;
    const T size = size_.read(queue_);
    if ((aim == Aim::residual ? reached_.read(queue_) : size) <= static_cast<T>(factor)) return {};
    if (!std::isfinite(size)) return this->break_down(Breakdown::not_finite);
    if (omega_.read(queue_) == 0) return this->break_down(Breakdown::omega);
    if (std::abs(rho_.read(queue_)) <= least_rho * size) return this->break_down(Breakdown::rho);
    return break_down_on_alpha();
  }

  /// The stopping step runs to its end, so x gets only an alpha that the step before has passed,
  /// and an omega that is 0 unless it is finite. That covers a half step that is already exact.
  void step(Aim aim, double goal, const View<T>& record) {
    evaluate(queue_, {assign(r_, r_ - alpha_ * v_)});
    multiply_preconditioned(r_, t_,
                            {set(size_, nrm2(t_)), set(omega_, dot(t_, r_) / size_ / size_),
                             set(omega_, where(is_finite(omega_ * unit_), omega_, 0))});
    evaluate(queue_, {assign(x_, x_ + unit_ * (alpha_ * p_ + omega_ * r_)),
                      assign(r_, r_ - omega_ * t_), set(size_, nrm2(r_)),
                      set(reached_, jacobi_ ? nrm2(r_ * diagonal_) * (unit_ / norm_) : size_),
                      set(record, reached_), set(beta_, alpha_ / omega_ / rho_),
                      set(rho_, dot(first_, r_)), set(beta_, beta_ * rho_),
                      stop_if((aim == Aim::residual ? reached_ : size_) <= goal || omega_ == 0 ||
                              !(abs(rho_) > least_rho * size_))});
    evaluate(queue_, {assign(p_, r_ + beta_ * (p_ - omega_ * v_))});
    multiply_preconditioned(
        p_, v_, {set(alpha_, rho_ / dot(first_, v_)), stop_if(!is_finite(alpha_ * unit_))});
  }

  void multiply_preconditioned(const View<T>& x, const View<T>& y, Statements then) {
    if (!jacobi_) return multiply(queue_, a_, x, y, then);
    std::vector<Statement> all{assign(y, preconditioned(y))};
    all.insert(all.end(), then);
    multiply(queue_, a_, x, y, all);
  }

  Expression preconditioned(const View<T>& vector) const {
    return jacobi_ ? vector / diagonal_ : vector;
  }

  static Condition is_finite(Expression value) { return abs(std::move(value)) <= Limits::max(); }

  /// Of a finite rho, an infinite alpha means a divisor of 0.
  SolveEnd break_down_on_alpha() {
    const bool by_zero = std::isinf(alpha_.read(queue_)) && std::isfinite(rho_.read(queue_));
    return this->break_down(by_zero ? Breakdown::alpha : Breakdown::not_finite);
  }

  // The descent's first residual, the direction, A times that, and A times the half step's
  // residual.
  Buffer<T> first_{queue_, r_.size()};
  Buffer<T> p_{queue_, r_.size()};
  Buffer<T> v_{queue_, r_.size()};
  Buffer<T> t_{queue_, r_.size()};

  Scalar<T> unit_{queue_};     // the norm by which the first residual was divided
  Scalar<T> size_{queue_};     // the norm of r, between steps
  Scalar<T> reached_{queue_};  // the same without the preconditioner, over that of the first
  Scalar<T> rho_{queue_};
  Scalar<T> alpha_{queue_};
  Scalar<T> beta_{queue_};
  Scalar<T> omega_{queue_};
};

}  // namespace

template <class T>
SolveResult bicgstab(Queue& queue, const CsrMatrix<T>& a, const View<const detail::Exactly<T>>& b,
                     const View<detail::Exactly<T>>& x, const SolveOptions& options) {
  return BiCgStab<T>{queue, a, b, x, options}.solve();
}

template SolveResult bicgstab(Queue&, const CsrMatrix<float>&, const View<const float>&,
                              const View<float>&, const SolveOptions&);
template SolveResult bicgstab(Queue&, const CsrMatrix<double>&, const View<const double>&,
                              const View<double>&, const SolveOptions&);

}  // namespace clrt
