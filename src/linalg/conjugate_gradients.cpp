#include "clrt/linalg/conjugate_gradients.hpp"

#include <cmath>

#include "linalg/solver.hpp"

namespace clrt {
namespace {

template <class T>
class ConjugateGradients : public detail::Solver<T> {
  using Base = detail::Solver<T>;
  using Base::a_, Base::diagonal_, Base::jacobi_, Base::norm_, Base::queue_, Base::r_, Base::x_;
  using typename Base::Aim, typename Base::Limits;

 public:
  using Base::Base;

 private:
  std::optional<SolveEnd> descend(Aim aim, double factor) override {
    if (jacobi_ && z_.empty()) z_ = Buffer<T>{queue_, r_.size()};
    // The recurrence starts at a norm of 1, so that the scale of b does not reach its dot products.
    evaluate(queue_, {assign(r_, r_ / norm_)});
    const double goal = aim == Aim::residual ? factor : factor * this->scaled_norm(r_);
    evaluate(queue_, {assign(p_, jacobi_ ? r_ / diagonal_ : r_), set(rz_, dot(r_, p_))});
    multiply(queue_, a_, p_, q_, {set(alpha_, rz_ / dot(p_, q_))});
    if (const auto cause = fault_of_alpha()) return this->break_down(*cause);

    // The stopping step runs to its end, so the search for a breakdown comes last: x is updated
    // only with an alpha that has passed.
    const auto end = this->run_steps([&](const View<T>& record) {
      advance(aim, goal, record);
      evaluate(queue_, {assign(p_, z() + beta_ * p_)});
      multiply(queue_, a_, p_, q_,
               {set(alpha_, rz_ / dot(p_, q_)), stop_if(!(alpha_ > 0)),
                stop_if(alpha_ * norm_ > Limits::max())});
    });
    if (end || reached_.read(queue_) <= static_cast<T>(goal)) return end;
    return this->break_down(fault_of_alpha().value_or(Breakdown::not_finite));
  }

  /// Moves x and r along p, and finds beta.
  void advance(Aim aim, double goal, const View<T>& record) {
    std::vector<Statement> pass{assign(x_, x_ + alpha_ * norm_ * p_)};
    pass.push_back(assign(r_, r_ + -alpha_ * q_));
    pass.push_back(set(reached_, aim == Aim::residual ? nrm2(r_) : nrm2(r_ / diagonal_)));
    pass.push_back(set(record, aim == Aim::residual ? reached_ : nrm2(r_)));
    pass.push_back(stop_if(reached_ <= goal));
    if (jacobi_) pass.push_back(assign(z_, r_ / diagonal_));
    pass.push_back(set(next_rz_, dot(r_, z())));
    pass.push_back(set(beta_, next_rz_ / rz_));
    pass.push_back(set(rz_, next_rz_));
    evaluate(queue_, pass);
  }

  std::optional<Breakdown> fault_of_alpha() {
    const T alpha = alpha_.read(queue_);
    // Of a finite rz, an infinite alpha means a curvature of 0.
    if (alpha < 0 || (std::isinf(alpha) && std::isfinite(rz_.read(queue_)))) {
      return Breakdown::curvature;
    }
    if (alpha > 0 && std::isfinite(alpha * norm_.read(queue_))) return {};
    return Breakdown::not_finite;
  }

  const View<T>& z() const { return jacobi_ ? z_ : r_; }

  // The preconditioned residual, the direction, and A times that.
  Buffer<T> z_;
  Buffer<T> p_{queue_, r_.size()};
  Buffer<T> q_{queue_, r_.size()};

  Scalar<T> reached_{queue_};  // by the recurrence, for the residual that is aimed at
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
  return ConjugateGradients<T>{queue, a, b, x, options}.solve();
}

template SolveResult conjugate_gradients(Queue&, const CsrMatrix<float>&, const View<const float>&,
                                         const View<float>&, const SolveOptions&);
template SolveResult conjugate_gradients(Queue&, const CsrMatrix<double>&,
                                         const View<const double>&, const View<double>&,
                                         const SolveOptions&);

}  // namespace clrt
