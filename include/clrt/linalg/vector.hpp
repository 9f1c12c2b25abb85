// The usual updates of vectors; `assign` makes any other. A coefficient is any scalar expression
// without a reduction, and costs no launch. The statements in `then` run afterwards, in the same
// pass over the data, and see the updated vector. None of these blocks.
#pragma once

#include "clrt/linalg/expression.hpp"

namespace clrt {

namespace detail {
void axpy(Queue& queue, const Expression& a, const RawView& x, const RawView& y,
          StatementSpan then);
void axpby(Queue& queue, const Expression& a, const RawView& x, const Expression& b,
           const RawView& y, StatementSpan then);
void scale(Queue& queue, const Expression& a, const RawView& x, StatementSpan then);
}  // namespace detail

/// y += a x
template <class T>
void axpy(Queue& queue, const Expression& a, const View<const T>& x,
          const View<detail::Exactly<T>>& y, StatementSpan then = {}) {
  detail::axpy(queue, a, detail::real_view(x), detail::raw_of(y), then);
}

/// y = a x + b y. Where b is 0, what y held does not matter.
template <class T>
void axpby(Queue& queue, const Expression& a, const View<const T>& x, const Expression& b,
           const View<detail::Exactly<T>>& y, StatementSpan then = {}) {
  detail::axpby(queue, a, detail::real_view(x), b, detail::raw_of(y), then);
}

/// x *= a
template <class T>
void scale(Queue& queue, const Expression& a, const View<T>& x, StatementSpan then = {}) {
  static_assert(!std::is_const_v<T>, "cannot scale a read-only view");
  detail::scale(queue, a, detail::real_view(x), then);
}

}  // namespace clrt
