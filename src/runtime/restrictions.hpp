#pragma once

#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include "clrt/runtime/argument.hpp"
#include "clrt/runtime/queue.hpp"
#include "runtime/command.hpp"

namespace clrt::detail {

class QueueState;

/// What each thread may not ask of a context just now: a DeviceOnlyScope forbids anything that
/// involves the host, and a loop's step also forbids work that the loop could not cancel.
/// A check throws InvalidArgument. Thread-safe.
class Restrictions {
 public:
  /// A null `step` enters a DeviceOnlyScope.
  void enter(const StepGuard* step, const QueueState* queue);
  /// Ends the calling thread's innermost restriction.
  void leave() noexcept;

  void check(const Command& command, const QueueState* queue);
  void check_wait(std::string_view operation);

  /// The step that the calling thread is in; outside a loop, a guard that never stops a kernel.
  StepGuard current_step();

 private:
  struct Scope {
    std::thread::id thread;
    const StepGuard* step;
    const QueueState* queue;
  };

  /// The calling thread's step if it is in one, or else any other scope of its own.
  Scope strictest();

  std::mutex mutex_;
  std::vector<Scope> scopes_;
};

/// Marks the calling thread as enqueuing `step` on `queue`.
class StepScope {
 public:
  StepScope(const Queue& queue, const StepGuard& step);
  StepScope(const StepScope&) = delete;
  StepScope& operator=(const StepScope&) = delete;
  ~StepScope() { restrictions_.leave(); }

 private:
  Restrictions& restrictions_;
};

/// Throws if the calling thread may not wait for the queue's context.
void require_host_access(const Queue& queue, std::string_view operation);

/// What the library's own kernels take for CLRT_STEP, so that they work inside and outside a loop.
StepGuard current_step(const Context& context);

}  // namespace clrt::detail
