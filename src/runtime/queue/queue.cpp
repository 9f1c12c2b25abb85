#include "clrt/runtime/queue.hpp"

#include "runtime/base/opencl.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt {

using detail::state_of;

Queue::Queue(const Context& context) {
  detail::ContextState& shared = state_of(context);
  state_ = std::make_shared<detail::QueueState>(
      context, detail::create_native_queue(shared, shared.tracer.has_value()));
}

const Context& Queue::context() const { return state_of(*this).context(); }

Event Queue::record() {
  Event event;
  state_of(*this).submit(
      {detail::CommandKind::bookkeeping, "record an event"},
      [](cl_command_queue queue, cl_event* marker) {
        return clEnqueueMarkerWithWaitList(queue, 0, nullptr, marker);
      },
      &event);
  return event;
}

void Queue::wait_for(const Event& event) {
  const auto& awaited = detail::Internals::pointer(event);
  if (!awaited) return;
  if (awaited->context.native() != context().native()) {
    throw InvalidArgument("wait for an event", "it belongs to another context than the queue");
  }
  // This throws for an event that has failed, behind which PoCL would wait for ever.
  if (!event.done()) state_->wait_for(*awaited);
}

void Queue::flush() { state_of(*this).flush("flush a queue"); }

void Queue::finish(Wait how) {
  if (how == Wait::sleep) return record().wait(how);
  state_of(*this).finish();
}

cl_command_queue Queue::native() const { return state_of(*this).native(); }

}  // namespace clrt
