// Loops that stop on a flag raised by a kernel, without a wait after each launch.
// The kernels' side is described in clrt/flow/step.cl, which their source includes.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "clrt/runtime/kernel.hpp"

namespace clrt {

namespace detail {
class Loop;
}

/// One step of `run_until`: the argument for a kernel's CLRT_STEP. Valid during that step's call.
class Step : public detail::StepGuard {
 public:
  /// From 0.
  std::uint64_t index() const noexcept { return first; }

 private:
  friend detail::Loop;
  Step(const detail::StepGuard& guard, detail::Loop& loop) noexcept
      : StepGuard(guard), loop_(&loop) {}

  detail::Loop* loop_;
};

struct LoopOptions {
  /// The timeout and the cancellation act between steps: those already enqueued still run.
  std::optional<std::chrono::steady_clock::duration> timeout;
  /// Another thread may set it to end the loop.
  const std::atomic<bool>* cancel = nullptr;
  /// Gets the number of steps known to have run, every few milliseconds, and at the end.
  std::function<void(std::uint64_t)> progress;
  Wait wait = Wait::driver;
};

enum class LoopEnd { stopped, step_limit, timeout, cancelled };

struct LoopResult {
  LoopEnd end;
  /// Exactly how many steps took effect, the stopping one included.
  std::uint64_t steps;

  bool stopped() const noexcept { return end == LoopEnd::stopped; }
};

/// Calls `body` to enqueue one step after another, until a kernel calls clrt_stop(). The device
/// ends up exactly as if the host had checked after each step. Blocks until the loop has ended.
///
/// `body` may be called for steps past the stop, whose kernels then do nothing. It may launch only
/// kernels that take the step, on this queue; copies, fills, transfers and waits throw
/// InvalidArgument. Its exceptions come out once the earlier steps have run, unless one of those
/// stopped the loop.
LoopResult run_until(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
                     const LoopOptions& options = {});

namespace detail {
LoopResult run_fused(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& launch,
                     const LoopOptions& options);
}

/// `run_until` for work that fits one group of `work_items`: each launch of `kernel` runs a few
/// milliseconds' worth of steps. Its first parameter is CLRT_FUSED_STEPS, and `arguments` follow.
template <class... Arguments>
LoopResult run_fused(Queue& queue, std::uint64_t max_steps, const LoopOptions& options,
                     const Kernel& kernel, std::size_t work_items, const Arguments&... arguments) {
  const Range one_group = Range{work_items}.in_groups_of(work_items);
  const auto launch = [&](Step steps) { kernel(queue, one_group, steps, arguments...); };
  return detail::run_fused(queue, max_steps, launch, options);
}

}  // namespace clrt
