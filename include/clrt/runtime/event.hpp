#pragma once

#include <memory>

#include "clrt/runtime/native.hpp"

namespace clrt {

class Context;

namespace detail {
struct EventState;
struct Internals;
}  // namespace detail

/// How the host waits for the device.
enum class Wait {
  driver,  ///< The lowest latency. NVIDIA's driver keeps a core busy meanwhile.
  sleep,   ///< Leaves the core free, and wakes up to a millisecond late.
};

/// A point in a queue's work. A default-constructed event is already done. Thread-safe.
class Event {
 public:
  Event() = default;
  /// The end of the host app's own work in `context.native()`. Retains the event, and flushes its
  /// queue.
  Event(const Context& context, cl_event adopted);

  /// Blocks until the work up to this point is done. Throws if that work failed.
  void wait(Wait how = Wait::driver) const;
  /// Whether `wait` would return at once. Throws if the work failed.
  bool done() const;

  /// Not retained for the caller. Null for a default-constructed event.
  cl_event native() const noexcept;

 private:
  friend detail::Internals;
  std::shared_ptr<const detail::EventState> state_;
};

}  // namespace clrt
