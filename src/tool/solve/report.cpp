#include "tool/solve/report.hpp"

#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>

#include "tool/device_queue.hpp"
#include "tool/matrix_market/header.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

std::string scientific(double value, int decimals = 2) {
  std::ostringstream text;
  text << std::scientific << std::setprecision(decimals) << value;
  return text.str();
}

/// It squares nothing, so it cannot overflow before the result does.
double norm(std::span<const double> x) {
  return std::accumulate(x.begin(), x.end(), 0.0,
                         [](double sum, double value) { return std::hypot(sum, value); });
}

std::string breakdown_text(Breakdown cause) {
  if (cause == Breakdown::curvature) {
    return "the matrix is not positive definite; check that its boundary values are set, or add "
           "--method bicgstab";
  }
  if (cause == Breakdown::not_finite) {
    return "a value overflowed; check that the matrix is not singular, or scale the system";
  }
  const std::string what = cause == Breakdown::rho     ? "rho is zero"
                           : cause == Breakdown::omega ? "omega is zero"
                                                       : "alpha has a divisor of zero";
  return "BiCGStab's " + what +
         ", and a fresh start did not help; check that the matrix is not singular, "
         "or reorder its rows to put large entries on the diagonal";
}

}  // namespace

std::string progress_text(std::uint64_t steps, double residual, double tolerance) {
  return "Solving: step " + std::to_string(steps) + ", residual " + scientific(residual) +
         ", goal " + format_real(tolerance);
}

std::string solve_report(const Device& device, const SquareMatrix& a, const SolveResult& result,
                         std::span<const double> x) {
  std::ostringstream text;
  text << "device:    " << describe(device) << '\n'
       << "matrix:    " << count_of(a.size, "row") << ", " << count_of_entries(a.values.size())
       << '\n'
       << "steps:     " << result.steps << '\n'
       << "residual:  " << scientific(result.residual) << " (true, relative)\n"
       << "scaled:    " << scientific(result.scaled_residual)
       << " (the same, with each row over its diagonal)\n"
       << "norm of x: " << scientific(norm(x), 9) << '\n';
  return text.str();
}

std::string failure_text(const SolveResult& result, double tolerance) {
  const std::string start = "not converged after " + count_of(result.steps, "step") + ": ";
  const std::string shortfall =
      scientific(result.residual) + ", above the tolerance of " + format_real(tolerance);
  if (result.end == SolveEnd::stagnated) {
    return start + "rounding makes the residual stagnate at " + shortfall + "; raise --tol";
  }
  if (result.end == SolveEnd::step_limit) {
    return start + "at the step limit the residual is " + shortfall + "; raise --max-iter or --tol";
  }
  return start + "breakdown; " + breakdown_text(result.breakdown);
}

std::string doubt_text(const SolveResult& result) {
  return "x may be far from the solution: it meets --tol only through the matrix's largest rows, "
         "and "
         "with all rows scaled alike the residual is " +
         scientific(result.scaled_residual) +
         (result.end == SolveEnd::step_limit
              ? "; raise --max-iter"
              : "; check that the matrix suits the method, or make its largest rows smaller");
}

}  // namespace clrt::tool
