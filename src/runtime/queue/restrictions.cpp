#include "runtime/queue/restrictions.hpp"

#include <algorithm>

#include "clrt/runtime/device_only_scope.hpp"
#include "runtime/base/step_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt {
namespace detail {
namespace {

/// Set only while a loop's body is on this thread's stack. Every launch reads it, without a lock.
thread_local struct {
  StepGuard step;
  const QueueState* queue = nullptr;
  bool has_launched_steps = false;
} enqueuing;

}  // namespace

void Restrictions::enter_device_only() {
  const std::scoped_lock lock{mutex_};
  device_only_.push_back(std::this_thread::get_id());
}

void Restrictions::leave_device_only() noexcept {
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find(device_only_, std::this_thread::get_id());
  if (found != device_only_.end()) device_only_.erase(found);
}

void Restrictions::check_wait(std::string_view operation) {
  if (enqueuing.queue != nullptr) {
    throw InvalidArgument(operation,
                          "it involves the host, inside a loop's step; a StepLog or Snapshots "
                          "bring values out of a loop");
  }
  const std::scoped_lock lock{mutex_};
  if (std::ranges::find(device_only_, std::this_thread::get_id()) != device_only_.end()) {
    throw InvalidArgument(operation, "it involves the host, inside a DeviceOnlyScope");
  }
}

void Restrictions::check(const Command& command, const QueueState& queue) {
  if (command.kind == CommandKind::upload || command.kind == CommandKind::download) {
    check_wait(command.name);
  } else if (command.step != nullptr) {
    require_current(*command.step, command.name);
    if (enqueuing.queue != &queue) {
      throw InvalidArgument(command.name, "a step's work must go to the loop's own queue");
    }
    if (command.step->kind != StepKind::single && enqueuing.has_launched_steps) {
      throw InvalidArgument(command.name, concat("it is a second launch in the body of ",
                                                 names_of(command.step->kind).loop,
                                                 ", where one kernel runs all the steps"));
    }
  } else if (enqueuing.queue != nullptr && command.kind != CommandKind::bookkeeping) {
    const StepKind kind = enqueuing.step.kind;
    throw InvalidArgument(
        command.name,
        concat("it would still run after the loop has stopped; inside a step, use only "
               "kernels that take ",
               names_of(kind).parameter,
               kind == StepKind::single ? ", or copy(queue, step, from, to)" : ""));
  }
}

StepScope::StepScope(const Queue& queue, const StepGuard& step) {
  enqueuing = {step, &state_of(queue)};
}

StepScope::~StepScope() { enqueuing = {}; }

void require_host_access(const Queue& queue, std::string_view operation) {
  state_of(queue.context()).restrictions.check_wait(operation);
}

StepGuard current_step() noexcept {
  StepGuard step = enqueuing.step;
  if (step.kind == StepKind::grid) step.kind = StepKind::single;
  return step;
}

void require_current(const StepGuard& step, std::string_view operation) {
  if (step.flag != enqueuing.step.flag || step.first != enqueuing.step.first ||
      step.count != enqueuing.step.count) {
    throw InvalidArgument(operation, "a step is valid only during its own call");
  }
}

void note_launch_of_steps() noexcept { enqueuing.has_launched_steps = true; }

bool has_launched_steps() noexcept { return enqueuing.has_launched_steps; }

}  // namespace detail

DeviceOnlyScope::DeviceOnlyScope(Context context) : context_(std::move(context)) {
  detail::state_of(context_).restrictions.enter_device_only();
}

DeviceOnlyScope::~DeviceOnlyScope() {
  detail::Internals::pointer(context_)->restrictions.leave_device_only();
}

}  // namespace clrt
