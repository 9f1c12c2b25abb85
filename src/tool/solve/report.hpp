// What `clrt solve` tells its user.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "clrt/linalg/solve.hpp"
#include "clrt/runtime/device.hpp"
#include "tool/matrix_market/system.hpp"

namespace clrt::tool {

std::string progress_text(std::uint64_t steps, double residual, double tolerance);

std::string solve_report(const Device& device, const SquareMatrix& a, const SolveResult& result,
                         std::span<const double> x);

/// Why a solve did not converge, and what may help.
std::string failure_text(const SolveResult& result, double tolerance);

/// The warning for an x that meets the tolerance while its scaled residual does not.
std::string doubt_text(const SolveResult& result);

}  // namespace clrt::tool
