// How the runtime knows which queue must wait for which, without an event on every command.
//
// Each command takes the next ticket of its queue's timeline. A buffer's history holds the tickets
// of its last write and of the reads since. Events are made only when a ticket that matters belongs
// to another queue and is not known to be done.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/base/handle.hpp"
#include "runtime/queue/command.hpp"

namespace clrt::detail {

/// False also if the command has failed, or the driver cannot say.
bool is_running(cl_event event) noexcept;
/// Blocks, and returns whether the command is known to have ended well.
bool wait_quietly(cl_event event) noexcept;

struct Timeline {
  explicit Timeline(const Handle<cl_command_queue>& handle) : queue(handle) {}

  /// Notes that the host has seen every command up to `ticket` end.
  void complete(std::uint64_t ticket) noexcept;
  /// The wait for all commands that a destructor makes. It reports nothing.
  void drain() noexcept;

  /// Tickets outlive their queue, and must not hold it. It expires only once it has been drained.
  const Handle<cl_command_queue>::weak_type queue;
  std::atomic<std::uint64_t> submitted = 0;
  std::atomic<std::uint64_t> completed = 0;
};

struct Ticket {
  std::shared_ptr<Timeline> timeline;
  std::uint64_t number = 0;

  bool pending() const noexcept { return timeline && timeline->completed < number; }
};

/// While its buffer has a view, only the context's Ledger may touch it.
class History {
 public:
  /// Appends the pending tickets, of timelines other than `own`, that an access must follow.
  void conflicts(Access access, const Timeline* own, std::vector<Ticket>& found) const;
  void record(Access access, const std::shared_ptr<Timeline>& timeline, std::uint64_t number);

 private:
  Ticket writer_;
  std::vector<Ticket> readers_;  // at most one a timeline
};

}  // namespace clrt::detail
