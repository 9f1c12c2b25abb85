#pragma once

#include <initializer_list>
#include <memory>
#include <type_traits>

#include "clrt/runtime/argument.hpp"
#include "clrt/runtime/argument_list.hpp"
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
    if constexpr ((std::is_same_v<Arguments, ArgumentList> || ...)) {
      ArgumentList all;
      (all.add(arguments), ...);
      launch(queue, range, all);
    } else {
      launch(queue, range,
             std::initializer_list<detail::Argument>{detail::argument_for(arguments)...});
    }
  }

 private:
  friend detail::Internals;
  Kernel() = default;
  void launch(Queue& queue, const Range& range,
              std::initializer_list<detail::Argument> arguments) const;
  void launch(Queue& queue, const Range& range, const ArgumentList& arguments) const;

  std::shared_ptr<detail::KernelState> state_;
};

}  // namespace clrt
