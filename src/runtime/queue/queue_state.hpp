#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "clrt/runtime/argument.hpp"
#include "clrt/runtime/queue.hpp"
#include "runtime/base/status.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/queue/command.hpp"
#include "runtime/queue/timeline.hpp"

namespace clrt::detail {

struct EventState {
  Context context;
  Handle<cl_event> handle;
  Ticket ticket;  // has no timeline if the event is the host app's
};

Handle<cl_command_queue> create_native_queue(ContextState& context, bool profiled);

/// Every command of the library passes through `submit`, which checks, orders, counts and traces.
///
/// None enters a host app's out-of-order queue. They run on an in-order queue beside it, which is
/// tied to it before and after each. So no thread of ours waits on the app's queue: where several
/// do, Intel's CPU runtime reads stale data, hangs or crashes.
class QueueState {
 public:
  QueueState(const Context& context, const Handle<cl_command_queue>& handle);
  ~QueueState();

  /// `enqueue(cl_command_queue, cl_event*)` makes the OpenCL call and returns its status.
  /// If `event` is given, it is set to the command's end, and the queue is flushed.
  /// Returns the number of the command's ticket.
  template <class Enqueue>
  std::uint64_t submit(const Command& command, const Enqueue& enqueue, Event* event = nullptr) {
    admit(command);
    Ledger::Entry entry{shared_.ledger, command.uses, *timeline_};
    std::unique_lock lock{mutex_, std::defer_lock};
    std::uint64_t earlier = 0;
    Tracer::Clock::time_point enqueued;
    cl_event native_event = nullptr;
    const bool awaited = command.blocks && awaits_upload(command);
    const bool needs_event = event != nullptr || awaited || (track_ && profiled_);
    const auto attempt = [&] {
      lock.lock();
      order(command, entry.conflicts());
      earlier = timeline_->submitted;
      if (command.blocks) lock.unlock();  // other threads go on while this one waits
      if (track_) enqueued = Tracer::Clock::now();
      return enqueue(handle_.get(), needs_event ? &native_event : nullptr);
    };
    int status = attempt();
    if (status != 0 && make_room(command, status, lock)) status = attempt();
    shared_.check(status, command.name);
    const Handle<cl_event> end = own(native_event);

    // A blocking read has ended when it returns. A blocking write need only have copied its source.
    const bool ended = command.blocks && (command.kind == CommandKind::download ||
                                          (awaited && wait_quietly(end.get())));
    if (ended) {  // nothing can have to wait for it, so it needs no ticket
      timeline_->complete(earlier);
      report(command, end, enqueued);
      return earlier;
    }
    if (!lock) lock.lock();
    const std::uint64_t ticket = timeline_->submitted + 1;
    timeline_->submitted.store(ticket, std::memory_order_release);  // the lock admits one writer
    entry.record(timeline_, ticket);
    if (event != nullptr) *event = publish(end, ticket);
    report(command, end, enqueued);
    if (apps_) tie(handle_, apps_, command.name);
    if (event != nullptr) flush(command.name);
    return ticket;
  }

  void wait_for(const EventState& event);
  void flush(std::string_view operation);
  void finish();
  /// Holds `object` until the queue has been drained and destroyed.
  void keep_alive(std::shared_ptr<const void> object);

  const Context& context() const noexcept { return context_; }
  const std::shared_ptr<Timeline>& timeline() const noexcept { return timeline_; }
  cl_command_queue native() const noexcept { return (apps_ ? apps_ : handle_).get(); }

  /// See `zeroed_word` in device_commands.hpp, which makes it on first use.
  RawView zeroed_word;
  std::mutex zeroed_word_mutex;

 private:
  void admit(const Command& command);
  bool awaits_upload(const Command& command) const noexcept;
  void order(const Command& command, const std::vector<Ticket>& conflicts);
  bool make_room(const Command& command, int status, std::unique_lock<std::mutex>& lock);
  void report(const Command& command, const Handle<cl_event>& end,
              Tracer::Clock::time_point enqueued);
  Event publish(const Handle<cl_event>& end, std::uint64_t ticket) const;
  Handle<cl_event> mark(const Handle<cl_command_queue>& queue, std::string_view operation);
  void tie(const Handle<cl_command_queue>& earlier, const Handle<cl_command_queue>& later,
           std::string_view operation);
  bool follows(const Ticket& ticket) const;
  void follow_queue(const Ticket& ticket, std::string_view operation);
  void follow(const Ticket& ticket, cl_event event);

  const Context context_;
  ContextState& shared_;
  const bool profiled_;
  const Handle<cl_command_queue> apps_;    // null, unless the host app's queue is out of order
  const Handle<cl_command_queue> handle_;  // in order
  const std::shared_ptr<Timeline> timeline_;
  std::optional<std::size_t> track_;

  std::mutex mutex_;
  std::vector<Ticket> followed_;  // for each other queue, the last ticket that this one waits for
  std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace clrt::detail
