#include "clrt/runtime/event.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "clrt/runtime/async_transfer.hpp"
#include "runtime/base/opencl.hpp"
#include "runtime/base/text.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view awaiting = "wait for an event";

/// Throws if the command failed.
bool has_ended(const detail::EventState& event) {
  detail::ContextState& context = detail::state_of(event.context);
  cl_int status = CL_QUEUED;
  context.check(clGetEventInfo(event.handle.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                               &status, nullptr),
                awaiting);
  if (status >= CL_COMPLETE) return status == CL_COMPLETE;
  if (event.ticket.timeline) context.check(status, awaiting);
  // The app chooses the status of its own events, so that says nothing of the cause.
  throw Error(awaiting, detail::concat("the host app's event failed, with status ", status),
              CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

/// Only a wait makes a command's results visible to the host: polling its status does not.
cl_int synchronise(const detail::EventState& event) noexcept {
  cl_event native = event.handle.get();
  const cl_int status = clWaitForEvents(1, &native);
  if (status == CL_SUCCESS && event.ticket.timeline) {
    event.ticket.timeline->complete(event.ticket.number);
  }
  return status;
}

}  // namespace

void Event::wait(Wait how) const {
  if (!state_) return;
  detail::ContextState& context = detail::state_of(state_->context);
  context.check_usable(awaiting);
  context.restrictions.check_wait(awaiting);
  context.tally.add(&Counters::host_waits);
  if (how == Wait::sleep) {
    for (auto nap = 20us; !has_ended(*state_); nap = std::min(nap + nap / 4, 1000us)) {
      std::this_thread::sleep_for(nap);
    }
  }
  const cl_int status = synchronise(*state_);
  // This throws the command's own status, which says more. NVIDIA's wait does not even report it.
  has_ended(*state_);
  context.check(status, awaiting);
}

bool Event::done() const {
  if (!state_) return true;
  detail::state_of(state_->context).check_usable(awaiting);
  if (!has_ended(*state_)) return false;
  detail::state_of(state_->context).check(synchronise(*state_), awaiting);
  return true;
}

cl_event Event::native() const noexcept { return state_ ? state_->handle.get() : nullptr; }

void detail::settle(const Event& event) noexcept {
  const auto& state = Internals::pointer(event);
  if (!state || !state->ticket.pending()) return;
  ContextState& context = *Internals::pointer(state->context);
  if (context.forked()) return;
  context.tally.add(&Counters::host_waits);
  if (synchronise(*state) != CL_SUCCESS) state->ticket.timeline->drain();
}

}  // namespace clrt
