#include "runtime/queue_state.hpp"

#include <algorithm>

#include "runtime/allocation.hpp"
#include "runtime/opencl.hpp"

namespace clrt::detail {

Handle<cl_command_queue> create_native_queue(const ContextState& context, bool profiled) {
  constexpr std::string_view operation = "create a queue";
  context.check_process(operation);
  cl_int status = CL_SUCCESS;
  auto handle = own(clCreateCommandQueue(context.handle.get(), context.device.native,
                                         profiled ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
  check(status, operation);
  return handle;
}

QueueState::QueueState(const Context& context, Handle<cl_command_queue> handle)
    : context_(context),
      shared_(state_of(context)),
      timeline_(std::make_shared<Timeline>(std::move(handle))) {
  cl_command_queue_properties properties = 0;
  check(
      clGetCommandQueueInfo(native(), CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr),
      "create a queue");
  profiled_ = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  out_of_order_ = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  if (shared_.tracer) track_ = shared_.tracer->open_track(profiled_);
}

QueueState::~QueueState() {
  if (shared_.forked()) return;
  if (clFinish(native()) == CL_SUCCESS) timeline_->complete(timeline_->submitted);
  if (track_) shared_.tracer->close_track(*track_);
}

void QueueState::admit(const Command& command) {
  shared_.check_process(command.name);
  shared_.restrictions.check(command, *this);
  for (const Use& use : command.uses) {
    if (Internals::pointer(use.allocation->context()).get() != &shared_) {
      throw InvalidArgument(command.name, "a buffer belongs to another context than the queue");
    }
    if (use.access == Access::write && use.allocation->mappings != 0) {
      throw InvalidArgument(command.name, "it would write to a buffer that has a live Mapping");
    }
  }
}

void QueueState::order(const Command& command) {
  std::vector<Ticket> conflicts;
  for (const Use& use : command.uses) {
    use.allocation->block().history.conflicts(use.access, timeline_.get(), conflicts);
  }
  for (const Ticket& conflict : conflicts) {
    if (follows(conflict)) continue;
    // That command has no event, so a marker stands in for all that its queue holds by now.
    const Ticket latest{conflict.timeline, conflict.timeline->submitted};
    cl_command_queue other = conflict.timeline->queue.get();
    cl_event marker = nullptr;
    check(clEnqueueMarkerWithWaitList(other, 0, nullptr, &marker), command.name);
    const Handle<cl_event> owner = own(marker);
    check(clFlush(other), command.name);
    follow(latest, marker);
  }
}

std::uint64_t QueueState::issue_ticket(const Command& command) {
  const std::uint64_t ticket = ++timeline_->submitted;
  for (const Use& use : command.uses)
    use.allocation->block().history.record(use.access, timeline_, ticket);
  if (out_of_order_) {
    check(clEnqueueBarrierWithWaitList(native(), 0, nullptr, nullptr), command.name);
  }
  return ticket;
}

void QueueState::report(const Command& command, const Handle<cl_event>& end,
                        Tracer::Clock::time_point enqueued) {
  shared_.tally.add(command);
  if (track_ && command.kind != CommandKind::bookkeeping) {
    shared_.tracer->add(*track_, command, enqueued, profiled_ ? end : nullptr);
  }
}

void QueueState::publish(const Command& command, const Handle<cl_event>& end, std::uint64_t ticket,
                         Event& event) {
  event = Internals::wrap<Event>(
      std::make_shared<EventState>(EventState{context_, end, {timeline_, ticket}}));
  check(clFlush(native()), command.name);
}

void QueueState::wait_for(const EventState& event) {
  const std::scoped_lock lock{mutex_};
  if (!follows(event.ticket)) follow(event.ticket, event.handle.get());
}

bool QueueState::follows(const Ticket& ticket) const {
  return ticket.timeline == timeline_ || !ticket.pending() ||
         std::ranges::any_of(followed_, [&](const Ticket& followed) {
           return followed.timeline == ticket.timeline && followed.number >= ticket.number;
         });
}

void QueueState::follow(const Ticket& ticket, cl_event event) {
  check(clEnqueueBarrierWithWaitList(native(), 1, &event, nullptr), "wait for another queue");
  shared_.tally.add(&Counters::queue_waits);
  std::erase_if(followed_, [&](const Ticket& followed) {
    return followed.timeline == ticket.timeline || !followed.pending();
  });
  followed_.push_back(ticket);
}

void QueueState::finish() {
  constexpr std::string_view operation = "finish a queue";
  shared_.check_process(operation);
  shared_.restrictions.check_wait(operation);
  shared_.tally.add(&Counters::host_waits);
  const std::uint64_t last = timeline_->submitted;
  check(clFinish(native()), operation);
  timeline_->complete(last);
}

}  // namespace clrt::detail
