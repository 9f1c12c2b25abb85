#include "flow/grid_body.hpp"

#include "clrt/runtime/error.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/queue/queue_state.hpp"
#include "runtime/queue/restrictions.hpp"

namespace clrt::detail {
namespace {

thread_local GridBody* current_body = nullptr;

struct ForcedPatience {
  std::optional<std::uint32_t> looks;
};

bool is_cpu(const Context& context) { return context.device().type == DeviceType::cpu; }

}  // namespace

/// Either patience comes to some milliseconds, which is longer than a whole launch should take. A
/// GPU's look goes to the L2 cache, and a CPU's stays in its core.
TeamLimits team_limits(const Context& context) {
  const Profile& profile = profile_of(context);
  const bool cpu = is_cpu(context);
  return {static_cast<std::uint32_t>(cpu ? profile.compute_units : profile.resident_groups),
          forced_patience(context).value_or(cpu ? 1U << 24U : 1U << 14U)};
}

std::optional<std::uint32_t>& forced_patience(const Context& context) {
  return state_of(context).attachments.get<ForcedPatience>().looks;
}

/// Only PTX has a documented way to order memory between groups. A CPU's compiler has one too, but
/// its threads share their cores, and one that spins keeps others from working.
bool stays_resident(const Context& context, Launches asked) {
  if (profile_of(context).ptx != 0) return asked != Launches::chained;
  return asked == Launches::resident && (is_cpu(context) || forced_patience(context));
}

GridBody::GridBody(Queue& queue, bool resident) noexcept : queue_(queue), resident_(resident) {
  current_body = this;
}

GridBody::~GridBody() { current_body = nullptr; }

GridBody* GridBody::current() noexcept { return current_body; }

bool GridBody::holds_call(const Queue& queue, std::string_view operation) {
  if (&state_of(queue) != &state_of(queue_)) {
    throw InvalidArgument(operation, "a step's work must go to the loop's own queue");
  }
  has_calls_ = true;
  return resident_;
}

bool GridBody::finish(const StepGuard& steps) {
  constexpr std::string_view operation = "run steps on the grid";
  if (has_calls_ && has_launched_steps()) {
    throw InvalidArgument(operation,
                          "the body has both a kernel and calls of the solver layer; run_until "
                          "takes such a step");
  }
  if (!has_calls_ && !has_launched_steps()) {
    throw InvalidArgument(
        operation,
        "the body launched no kernel that takes CLRT_GRID_STEPS, or its range was empty");
  }
  if (held && !held->launch(queue_, steps)) return false;
  for (const auto& take : snapshots) take();
  return true;
}

}  // namespace clrt::detail
