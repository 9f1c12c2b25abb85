// Keeps PoCL 4 and 5 from aborting when several queues run one kernel.
//
// Those drivers add an entry to their cache of loaded kernels for each launch that is wider than
// any before it. A launch counts itself into the entry that fits it, but out of the kernel's newest
// one. So if a wider launch starts while a narrower one runs, a count falls below zero, which is an
// assertion in Debian's and Ubuntu's builds. Launches of one width share an entry, and are safe.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "clrt/runtime/range.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt::detail {

bool needs_launch_turns(const Device& device);

/// One queue's launches of one kernel. The queue owns this, so that the events go with it.
struct Launches {
  Extent items;  // of the latest
  Event latest;
  Event latest_of_other_range;
};

/// Orders those launches of a kernel whose ranges differ. Thread-safe.
class LaunchTurns {
 public:
  /// The driver's cache is the whole process's, and programs with equal source share its entries.
  /// So all kernels of one name take turns together.
  static LaunchTurns& of(const std::string& kernel);

  /// Calls `submit`, which puts the launch into `queue` and returns its event, behind other queues'
  /// launches of other ranges. Blocks for those in another OpenCL context, since events do not
  /// reach across.
  template <class Submit>
  void take(QueueState& queue, const Extent& items, const Submit& submit) {
    state_of(queue.context()).check_usable("launch a kernel");
    const std::scoped_lock lock{mutex_};
    Launches& own = launches_of(queue);
    wait_for_others(queue, items);
    Event end = submit();
    if (own.items != items) own.latest_of_other_range = std::move(own.latest);
    own.items = items;
    own.latest = std::move(end);
  }

 private:
  Launches& launches_of(QueueState& queue);
  void wait_for_others(QueueState& queue, const Extent& items) const;

  std::mutex mutex_;
  std::map<const QueueState*, std::weak_ptr<Launches>> queues_;
};

}  // namespace clrt::detail
