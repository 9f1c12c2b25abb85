#pragma once

#include <memory>

#include "clrt/runtime/context.hpp"
#include "clrt/runtime/event.hpp"
#include "clrt/runtime/native.hpp"

namespace clrt {

namespace detail {
class QueueState;
}

/// Work that runs on the device in the order given. Where two queues use one buffer and either
/// writes it, the later command waits for the earlier one by itself. Thread-safe.
/// The destructor blocks until the queue's work is done.
class Queue {
 public:
  explicit Queue(const Context& context);
  /// Uses the host app's own queue on the context's device, and retains it. It may be out of order.
  Queue(const Context& context, cl_command_queue adopted);
  Queue(Queue&&) noexcept = default;
  Queue& operator=(Queue&&) noexcept = default;

  const Context& context() const;

  /// The point after everything enqueued so far. Does not block.
  Event record();
  /// Makes this queue's later commands wait for `event`. Does not block.
  void wait_for(const Event& event);
  /// Sends the enqueued commands to the device. Does not block.
  void flush();
  /// Blocks until everything enqueued so far is done.
  void finish(Wait how = Wait::driver);

  /// Not retained for the caller.
  cl_command_queue native() const;

 private:
  friend detail::Internals;
  std::shared_ptr<detail::QueueState> state_;
};

}  // namespace clrt
