#pragma once

#include "clrt/linalg/csr_matrix.hpp"
#include "clrt/linalg/solve.hpp"

namespace clrt {

/// Solves A x = b for a symmetric positive definite A, starting from what x holds. However it
/// ends, x holds the result of the last step that was taken, unless that would give up a
/// tolerance once met. Blocks.
template <class T>
SolveResult conjugate_gradients(Queue& queue, const CsrMatrix<T>& a,
                                const View<const detail::Exactly<T>>& b,
                                const View<detail::Exactly<T>>& x,
                                const SolveOptions& options = {});

}  // namespace clrt
