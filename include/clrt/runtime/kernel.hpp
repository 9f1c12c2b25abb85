#pragma once

#include <initializer_list>
#include <memory>

#include "clrt/runtime/argument.hpp"
#include "clrt/runtime/queue.hpp"
#include "clrt/runtime/range.hpp"

namespace clrt {

namespace detail {
class KernelState;
}

/// A kernel of a `Program`, launched like a function. Copies share it. Thread-safe.
///
/// A pointer parameter takes a buffer or a view. A view that starts inside its buffer needs a
/// kernel that asks for the offset, by the names of its parameters:
///
///     global float* x, ulong x_offset, ulong x_size     // x_size is optional
///
/// These take one argument together, and the kernel begins with `x += x_offset`.
class Kernel {
 public:
  /// Enqueues the kernel; an empty range enqueues nothing. Does not block.
  /// Throws InvalidArgument, naming the parameter, if an argument does not fit the signature.
  template <class... Arguments>
  void operator()(Queue& queue, const Range& range, const Arguments&... arguments) const {
    launch(queue, range, {detail::argument_for(arguments)...});
  }

 private:
  friend detail::Internals;
  Kernel() = default;
  void launch(Queue& queue, const Range& range,
              std::initializer_list<detail::Argument> arguments) const;

  std::shared_ptr<detail::KernelState> state_;
};

}  // namespace clrt
