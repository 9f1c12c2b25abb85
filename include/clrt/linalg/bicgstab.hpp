#pragma once

#include "clrt/linalg/csr_matrix.hpp"
#include "clrt/linalg/solve.hpp"

namespace clrt {

/// Solves A x = b for any square A by BiCGStab, on the terms of `conjugate_gradients`. A step makes
/// two products. After a breakdown it starts afresh, for as long as that lowers the residual.
template <class T>
SolveResult bicgstab(Queue& queue, const CsrMatrix<T>& a, const View<const detail::Exactly<T>>& b,
                     const View<detail::Exactly<T>>& x, const SolveOptions& options = {});

}  // namespace clrt
