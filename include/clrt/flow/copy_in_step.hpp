#pragma once

#include "clrt/flow/run_until.hpp"

namespace clrt {

namespace detail {
void copy_in_step(Queue& queue, const Step& step, const RawView& source,
                  const RawView& destination);
}

/// A copy that is part of a step of `run_until`, and so does nothing past the stop. The views have
/// the same size, and do not overlap. Does not block.
template <class T>
void copy(Queue& queue, const Step& step, const View<const T>& source,
          const View<detail::Exactly<T>>& destination) {
  detail::copy_in_step(queue, step, detail::raw_of(source), detail::raw_of(destination));
}

}  // namespace clrt
