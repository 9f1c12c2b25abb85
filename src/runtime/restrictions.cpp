#include "runtime/restrictions.hpp"

#include <algorithm>

#include "clrt/runtime/device_only_scope.hpp"
#include "runtime/queue_state.hpp"

namespace clrt {
namespace detail {

void Restrictions::enter(const StepGuard* step, const QueueState* queue) {
  const std::scoped_lock lock{mutex_};
  scopes_.push_back({std::this_thread::get_id(), step, queue});
}

void Restrictions::leave() noexcept {
  const std::scoped_lock lock{mutex_};
  const auto own = [](const Scope& scope) { return scope.thread == std::this_thread::get_id(); };
  const auto innermost = std::find_if(scopes_.rbegin(), scopes_.rend(), own);
  if (innermost != scopes_.rend()) scopes_.erase(std::next(innermost).base());
}

Restrictions::Scope Restrictions::strictest() {
  const std::scoped_lock lock{mutex_};
  Scope found{};
  for (const Scope& scope : scopes_) {
    if (scope.thread == std::this_thread::get_id() && found.step == nullptr) found = scope;
  }
  return found;
}

void Restrictions::check_wait(std::string_view operation) {
  const Scope scope = strictest();
  if (scope.step != nullptr) {
    throw InvalidArgument(operation,
                          "it involves the host, inside a loop's step; a StepLog or Snapshots "
                          "bring values out of a loop");
  }
  if (scope.thread != std::thread::id{}) {
    throw InvalidArgument(operation, "it involves the host, inside a DeviceOnlyScope");
  }
}

void Restrictions::check(const Command& command, const QueueState* queue) {
  if (command.kind == CommandKind::upload || command.kind == CommandKind::download) {
    return check_wait(command.name);
  }
  if (command.kind == CommandKind::bookkeeping) return;
  const Scope scope = strictest();
  if (command.step != nullptr) {
    if (scope.step == nullptr || scope.step->flag != command.step->flag ||
        scope.step->first != command.step->first || scope.queue != queue) {
      throw InvalidArgument(command.name,
                            "a step is valid only during its own call, on the loop's own queue");
    }
  } else if (scope.step != nullptr) {
    throw InvalidArgument(command.name,
                          "it would still run after the loop has stopped; inside a step, use only "
                          "kernels that take CLRT_STEP");
  }
}

StepGuard Restrictions::current_step() {
  const Scope scope = strictest();
  return scope.step != nullptr ? *scope.step : StepGuard{};
}

StepScope::StepScope(const Queue& queue, const StepGuard& step)
    : restrictions_(state_of(queue.context()).restrictions) {
  restrictions_.enter(&step, &state_of(queue));
}

void require_host_access(const Queue& queue, std::string_view operation) {
  state_of(queue.context()).restrictions.check_wait(operation);
}

StepGuard current_step(const Context& context) {
  return state_of(context).restrictions.current_step();
}

}  // namespace detail

DeviceOnlyScope::DeviceOnlyScope(Context context) : context_(std::move(context)) {
  detail::state_of(context_).restrictions.enter(nullptr, nullptr);
}

DeviceOnlyScope::~DeviceOnlyScope() { detail::Internals::pointer(context_)->restrictions.leave(); }

}  // namespace clrt
