#include "runtime/queue/queue_state.hpp"

#include <algorithm>

#include "runtime/base/opencl.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/queue/exit_watch.hpp"

namespace clrt::detail {

Handle<cl_command_queue> create_native_queue(ContextState& context, bool profiled) {
  constexpr std::string_view operation = "create a queue";
  context.check_usable(operation);
  cl_int status = CL_SUCCESS;
  auto handle = own(clCreateCommandQueue(context.handle.get(), context.device.native,
                                         profiled ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
  context.check(status, operation);
  return handle;
}

QueueState::QueueState(const Context& context, Handle<cl_command_queue> handle)
    : context_(context),
      shared_(state_of(context)),
      handle_(std::move(handle)),
      timeline_(std::make_shared<Timeline>(handle_)) {
  cl_command_queue_properties properties = 0;
  check(
      clGetCommandQueueInfo(native(), CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr),
      "create a queue");
  profiled_ = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  out_of_order_ = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  if (shared_.device.type == DeviceType::cpu) watch_at_exit(timeline_);
  if (shared_.tracer) track_ = shared_.tracer->open_track(profiled_);
  ++shared_.queues;
}

QueueState::~QueueState() {
  --shared_.queues;
  if (shared_.forked()) return;
  timeline_->drain();
  if (track_) shared_.tracer->close_track(*track_);
}

void QueueState::admit(const Command& command) {
  shared_.check_usable(command.name);
  shared_.restrictions.check(command, *this);
  for (const Use& use : command.uses) {
    if (Internals::pointer(use.allocation->context()).get() != &shared_) {
      throw InvalidArgument(command.name, "a buffer belongs to another context than the queue");
    }
    if (use.allocation->is_cudas_turn) {
      throw InvalidArgument(command.name, "it is CUDA's turn with a buffer; call take_from_cuda");
    }
    if (use.access == Access::write && use.allocation->block().borrowed) {
      throw InvalidArgument(command.name, "it would write to a borrowed array");
    }
    if (use.access == Access::write) use.allocation->writes.fetch_add(1, std::memory_order_relaxed);
  }
}

/// Another queue could wait for an upload's ticket only by waiting for all that follows it here.
/// So where there are others, the host sees the upload end instead.
bool QueueState::awaits_upload(const Command& command) const noexcept {
  return command.kind == CommandKind::upload && (out_of_order_ || shared_.queues > 1);
}

void QueueState::order(const Command& command, const std::vector<Ticket>& conflicts) {
  // A mapping that this does not see yet is enqueued later, and so waits for the write.
  for (const Use& use : command.uses) {
    if (use.access == Access::write && use.allocation->mappings != 0) {
      throw InvalidArgument(command.name, "it would write to a buffer that has a live Mapping");
    }
  }
  if (unchained_) chain(command.name);
  for (const Ticket& conflict : conflicts) follow_queue(conflict, command.name);
}

/// The ticket's command has no event, so a marker stands in for all that its queue holds by now.
void QueueState::follow_queue(const Ticket& ticket, std::string_view operation) {
  const Handle<cl_command_queue> other = ticket.timeline->queue.lock();
  if (!other || follows(ticket)) return;
  const Ticket latest{ticket.timeline, ticket.timeline->submitted};
  cl_event marker = nullptr;
  shared_.check(clEnqueueMarkerWithWaitList(other.get(), 0, nullptr, &marker), operation);
  const Handle<cl_event> owner = own(marker);
  shared_.check(clFlush(other.get()), operation);
  follow(latest, marker);
}

/// Where the driver lacks memory for a command, gives it the pool's cache. Returns whether it did.
bool QueueState::make_room(const Command& command, int status, std::unique_lock<std::mutex>& lock) {
  // The pool holds its lock while it touches a new block, and tries again by itself.
  const bool may_be_the_pools = command.kind == CommandKind::bookkeeping && command.uses.empty();
  if (!is_out_of_memory(status) || may_be_the_pools) return false;
  if (lock) lock.unlock();
  shared_.empty_caches();
  return true;
}

/// On an out-of-order queue, makes all later commands wait for this one.
void QueueState::chain(std::string_view operation) {
  shared_.check(clEnqueueBarrierWithWaitList(native(), 0, nullptr, nullptr), operation);
  unchained_ = false;
}

void QueueState::report(const Command& command, const Handle<cl_event>& end,
                        Tracer::Clock::time_point enqueued) {
  shared_.tally.add(command);
  if (track_ && command.kind != CommandKind::bookkeeping) {
    shared_.tracer->add(*track_, command, enqueued, profiled_ ? end : nullptr);
  }
}

Event QueueState::publish(const Handle<cl_event>& end, std::uint64_t ticket) const {
  return Internals::wrap<Event>(
      std::make_shared<EventState>(EventState{context_, end, {timeline_, ticket}}));
}

void QueueState::wait_for(const EventState& event) {
  const std::scoped_lock lock{mutex_};
  if (!event.ticket.timeline || !follows(event.ticket)) follow(event.ticket, event.handle.get());
}

void QueueState::keep_alive(std::shared_ptr<const void> object) {
  const std::scoped_lock lock{mutex_};
  kept_.push_back(std::move(object));
}

bool QueueState::follows(const Ticket& ticket) const {
  return ticket.timeline == timeline_ || !ticket.pending() ||
         std::ranges::any_of(followed_, [&](const Ticket& followed) {
           return followed.timeline == ticket.timeline && followed.number >= ticket.number;
         });
}

void QueueState::follow(const Ticket& ticket, cl_event event) {
  constexpr std::string_view operation = "wait for another queue";
  if (out_of_order_) {
    // On PoCL a barrier with a wait list would lift the barrier before it.
    shared_.check(clEnqueueMarkerWithWaitList(native(), 1, &event, nullptr), operation);
    chain(operation);
  } else {
    shared_.check(clEnqueueBarrierWithWaitList(native(), 1, &event, nullptr), operation);
  }
  shared_.tally.add(&Counters::queue_waits);
  std::erase_if(followed_, [&](const Ticket& followed) {
    return followed.timeline == ticket.timeline || !followed.pending();
  });
  followed_.push_back(ticket);
}

void QueueState::flush(std::string_view operation) {
  shared_.check_usable(operation);
  shared_.check(clFlush(native()), operation);
}

void QueueState::finish() {
  constexpr std::string_view operation = "finish a queue";
  shared_.check_usable(operation);
  shared_.restrictions.check_wait(operation);
  shared_.tally.add(&Counters::host_waits);
  const std::uint64_t last = timeline_->submitted;
  shared_.check(clFinish(native()), operation);
  timeline_->complete(last);
}

}  // namespace clrt::detail
