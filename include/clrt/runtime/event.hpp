#pragma once

#include <memory>

namespace clrt {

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
  /// Blocks until the work up to this point is done. Throws if that work failed.
  void wait(Wait how = Wait::driver) const;
  /// Whether `wait` would return at once. Throws if the work failed.
  bool done() const;

 private:
  friend detail::Internals;
  std::shared_ptr<const detail::EventState> state_;
};

}  // namespace clrt
