#include "runtime/queue/queue_state.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "runtime/base/opencl.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/queue/exit_watch.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view following = "wait for another queue";

bool has_property(const Handle<cl_command_queue>& queue, cl_command_queue_properties property) {
  cl_command_queue_properties all = 0;
  check(clGetCommandQueueInfo(queue.get(), CL_QUEUE_PROPERTIES, sizeof all, &all, nullptr),
        "create a queue");
  return (all & property) != 0;
}

/// A worker of Intel's CPU runtime reports a kernel's end before it lets go of the queue. If the
/// queue is released in between, that worker waits for itself for ever. Nothing tells when it has
/// let go, so this gives it the core for a moment.
void let_workers_leave(const Device& device) {
  if (device.type == DeviceType::cpu && device.platform.starts_with("Intel")) {
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
}

}  // namespace

Handle<cl_command_queue> create_native_queue(ContextState& context, bool profiled) {
  constexpr std::string_view operation = "create a queue";
  context.check_usable(operation);
  cl_int status = CL_SUCCESS;
  auto handle = own(clCreateCommandQueue(context.handle.get(), context.device.native,
                                         profiled ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
  context.check(status, operation);
  return handle;
}

QueueState::QueueState(const Context& context, const Handle<cl_command_queue>& handle)
    : context_(context),
      shared_(state_of(context)),
      profiled_(has_property(handle, CL_QUEUE_PROFILING_ENABLE)),
      apps_(has_property(handle, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ? handle : nullptr),
      handle_(apps_ ? create_native_queue(shared_, profiled_) : handle),
      timeline_(std::make_shared<Timeline>(handle_)) {
  if (shared_.device.type == DeviceType::cpu) watch_at_exit(timeline_);
  if (shared_.tracer) track_ = shared_.tracer->open_track(profiled_);
  ++shared_.queues;
}

QueueState::~QueueState() {
  --shared_.queues;
  if (shared_.forked()) return;
  timeline_->drain();
  if (apps_) clFinish(apps_.get());
  let_workers_leave(shared_.device);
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
  return command.kind == CommandKind::upload && shared_.queues > 1;
}

void QueueState::order(const Command& command, const std::vector<Ticket>& conflicts) {
  // A mapping that this does not see yet is enqueued later, and so waits for the write.
  for (const Use& use : command.uses) {
    if (use.access == Access::write && use.allocation->mappings != 0) {
      throw InvalidArgument(command.name, "it would write to a buffer that has a live Mapping");
    }
  }
  if (apps_) tie(apps_, handle_, command.name);
  for (const Ticket& conflict : conflicts) follow_queue(conflict, command.name);
}

/// The ticket's command has no event, so a marker stands in for all that its queue holds by now.
void QueueState::follow_queue(const Ticket& ticket, std::string_view operation) {
  const Handle<cl_command_queue> other = ticket.timeline->queue.lock();
  if (!other || follows(ticket)) return;
  const Ticket latest{ticket.timeline, ticket.timeline->submitted};
  follow(latest, mark(other, operation).get());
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

/// An event that ends with all that `queue` holds by now.
Handle<cl_event> QueueState::mark(const Handle<cl_command_queue>& queue,
                                  std::string_view operation) {
  cl_event marker = nullptr;
  shared_.check(clEnqueueMarkerWithWaitList(queue.get(), 0, nullptr, &marker), operation);
  Handle<cl_event> owner = own(marker);
  shared_.check(clFlush(queue.get()), operation);
  return owner;
}

/// Makes what enters `later` from now on wait for all that `earlier` holds.
void QueueState::tie(const Handle<cl_command_queue>& earlier, const Handle<cl_command_queue>& later,
                     std::string_view operation) {
  const Handle<cl_event> end = mark(earlier, operation);
  cl_event awaited = end.get();
  shared_.check(clEnqueueBarrierWithWaitList(later.get(), 1, &awaited, nullptr), operation);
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
  if (apps_) {
    tie(apps_, handle_, following);
    tie(handle_, apps_, following);
  }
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
  shared_.check(clEnqueueBarrierWithWaitList(handle_.get(), 1, &event, nullptr), following);
  shared_.tally.add(&Counters::queue_waits);
  std::erase_if(followed_, [&](const Ticket& followed) {
    return followed.timeline == ticket.timeline || !followed.pending();
  });
  followed_.push_back(ticket);
}

void QueueState::flush(std::string_view operation) {
  shared_.check_usable(operation);
  shared_.check(clFlush(handle_.get()), operation);
  if (apps_) shared_.check(clFlush(apps_.get()), operation);
}

void QueueState::finish() {
  constexpr std::string_view operation = "finish a queue";
  shared_.check_usable(operation);
  shared_.restrictions.check_wait(operation);
  shared_.tally.add(&Counters::host_waits);
  const std::uint64_t last = timeline_->submitted;
  if (apps_) {
    const std::scoped_lock lock{mutex_};
    tie(apps_, handle_, operation);
  }
  shared_.check(clFinish(handle_.get()), operation);
  timeline_->complete(last);
}

}  // namespace clrt::detail
