#include "runtime/queue/ledger.hpp"

#include <mutex>

#include "runtime/memory/allocation.hpp"

namespace clrt::detail {

Ledger::Entry::Entry(Ledger& ledger, std::span<const Use> uses, const Timeline& timeline)
    : ledger_(ledger), uses_(uses), timeline_(timeline) {
  if (uses.empty()) return;
  std::unique_lock lock{ledger.mutex_};
  ledger.entries_.push_back(this);
  try {
    ledger.left_.wait(lock, [this] { return is_free(); });
    for (const Use& use : uses) {
      use.allocation->block().history.conflicts(use.access, &timeline, conflicts_);
    }
  } catch (...) {
    leave();
    throw;
  }
  listed_ = true;
}

Ledger::Entry::~Entry() {
  if (!listed_) return;
  const std::scoped_lock lock{ledger_.mutex_};
  leave();
}

void Ledger::Entry::record(const std::shared_ptr<Timeline>& timeline, std::uint64_t ticket) {
  if (!listed_) return;
  const std::scoped_lock lock{ledger_.mutex_};
  for (const Use& use : uses_) use.allocation->block().history.record(use.access, timeline, ticket);
  leave();
}

bool Ledger::Entry::is_free() const noexcept {
  for (const Entry* earlier : ledger_.entries_) {
    if (earlier == this) break;
    if (conflicts_with(*earlier)) return false;
  }
  return true;
}

bool Ledger::Entry::conflicts_with(const Entry& other) const noexcept {
  if (&timeline_ == &other.timeline_) return false;
  for (const Use& ours : uses_) {
    for (const Use& theirs : other.uses_) {
      const bool either_writes = ours.access == Access::write || theirs.access == Access::write;
      if (either_writes && ours.allocation == theirs.allocation) return true;
    }
  }
  return false;
}

void Ledger::Entry::leave() noexcept {
  std::erase(ledger_.entries_, this);
  listed_ = false;
  if (!ledger_.entries_.empty()) ledger_.left_.notify_all();
}

}  // namespace clrt::detail
