// Makes three things one step, as other queues see it: reading what a command must wait for,
// enqueuing it, and noting its ticket. If two writers both read a buffer's history before either
// had noted anything, neither would wait for the other, and the history would forget one of them.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/base/spin_lock.hpp"
#include "runtime/queue/timeline.hpp"

namespace clrt::detail {

/// Guards the histories of a context's buffers, and lists the commands that are on their way into
/// a queue. Its lock is never held during a call to the driver. Thread-safe.
class Ledger {
 public:
  /// One command's place in the list.
  class Entry {
   public:
    /// Waits until no earlier entry conflicts with this one. Those of one timeline never do.
    Entry(Ledger& ledger, std::span<const Use> uses, const Timeline& timeline);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    /// The pending tickets of other timelines that the command must follow.
    const std::vector<Ticket>& conflicts() const noexcept { return conflicts_; }
    /// Notes the command's ticket in its buffers' histories, and leaves the list.
    void record(const std::shared_ptr<Timeline>& timeline, std::uint64_t ticket);

   private:
    bool is_free() const noexcept;
    bool conflicts_with(const Entry& other) const noexcept;
    void leave() noexcept;

    Ledger& ledger_;
    const std::span<const Use> uses_;
    const Timeline& timeline_;
    bool listed_ = false;
    std::vector<Ticket> conflicts_;
  };

 private:
  SpinLock mutex_;
  std::vector<const Entry*> entries_;  // the oldest first
  std::condition_variable_any left_;
};

}  // namespace clrt::detail
