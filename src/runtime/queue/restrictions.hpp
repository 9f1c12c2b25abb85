// What a thread may not ask for just now. A DeviceOnlyScope forbids anything that involves the
// host, and a loop's step also forbids work that the loop could not cancel. Checks throw
// InvalidArgument.
#pragma once

#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include "clrt/runtime/argument.hpp"
#include "clrt/runtime/queue.hpp"
#include "runtime/queue/command.hpp"

namespace clrt::detail {

class QueueState;

/// One context's DeviceOnlyScopes. Thread-safe.
class Restrictions {
 public:
  void enter_device_only();
  void leave_device_only() noexcept;

  void check(const Command& command, const QueueState& queue);
  void check_wait(std::string_view operation);

 private:
  std::mutex mutex_;
  std::vector<std::thread::id> device_only_;  // once for each scope
};

/// Marks the calling thread as enqueuing `step` on `queue`. Steps do not nest.
class StepScope {
 public:
  StepScope(const Queue& queue, const StepGuard& step);
  StepScope(const StepScope&) = delete;
  StepScope& operator=(const StepScope&) = delete;
  ~StepScope();
};

/// Throws if the calling thread may not wait for the queue's context.
void require_host_access(const Queue& queue, std::string_view operation);

/// The step that the calling thread is in; outside a loop, a guard that never stops a kernel.
/// The library's own kernels take this for CLRT_STEP, also in a chained run_grid.
StepGuard current_step() noexcept;

/// Throws unless the calling thread is in `step`.
void require_current(const StepGuard& step, std::string_view operation);

/// Whether the calling thread has launched the one kernel of its run_fused or run_grid.
void note_launch_of_steps() noexcept;
bool has_launched_steps() noexcept;

}  // namespace clrt::detail
