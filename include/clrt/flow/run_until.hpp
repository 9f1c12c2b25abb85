// Loops that stop on a flag raised by a kernel, without a wait after each launch.
// The kernels' side is described in clrt/flow/step.cl and grid.cl, which their source includes.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include "clrt/runtime/kernel.hpp"

namespace clrt {

namespace detail {
class Loop;
}

/// The argument for a kernel's CLRT_STEP, CLRT_FUSED_STEPS or CLRT_GRID_STEPS. Valid during the
/// call of the body that got it.
class Step {
 public:
  /// From 0. In `run_fused` and `run_grid`, that of the launch's first step.
  std::uint64_t index() const noexcept { return raw_.first; }

 private:
  friend detail::Loop;
  template <class Typed>
  friend const auto& detail::raw_of(const Typed& object) noexcept;

  Step(const detail::StepGuard& guard, detail::Loop& loop) noexcept : raw_(guard), loop_(&loop) {}

  detail::StepGuard raw_;
  detail::Loop* loop_;
};

template <>
inline constexpr bool detail::holds_step_guard<Step> = true;

/// How `run_grid` runs its steps. Their results do not depend on it.
enum class Launches {
  automatic,  ///< `resident` on NVIDIA's driver, and elsewhere `chained`.
  chained,    ///< Each step is launched on its own.
  resident,   ///< Many steps in one launch, on NVIDIA's driver and on CPUs. Elsewhere `chained`.
};

struct LoopOptions {
  /// The timeout and the cancellation act between steps: those already enqueued still run.
  std::optional<std::chrono::steady_clock::duration> timeout;
  /// Another thread may set it to end the loop.
  const std::atomic<bool>* cancel = nullptr;
  /// Gets the number of steps known to have run, every few milliseconds, and at the end.
  std::function<void(std::uint64_t)> progress;
  Wait wait = Wait::driver;
  /// Makes the first step in which no work-item calls clrt_changed() the last.
  bool stop_when_unchanged = false;
  Launches launches = Launches::automatic;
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

/// `run_until` for work that fits one work-group: each launch runs a few milliseconds' worth of
/// steps. Each call of `body` launches exactly one kernel, which takes CLRT_FUSED_STEPS, and whose
/// whole range becomes one group. Anything else throws InvalidArgument.
LoopResult run_fused(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
                     const LoopOptions& options = {});

/// `run_until` for any number of work-groups, with a few milliseconds' worth of steps in each
/// launch where the device allows. Each call of `body` launches one kernel that takes
/// CLRT_GRID_STEPS, or else makes any calls of the solver layer. It may stand for many steps, so
/// what it enqueues must not depend on which they are.
LoopResult run_grid(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
                    const LoopOptions& options = {});

}  // namespace clrt
