#include "runtime/memory/shared_memory.hpp"

#include "runtime/memory/allocation.hpp"

namespace clrt::detail {

std::shared_ptr<Allocation> SharedMemory::enter(const std::shared_ptr<Allocation>& allocation) {
  const std::scoped_lock lock{mutex_};
  std::weak_ptr<Allocation>& entry = allocations_[allocation->block().memory.get()];
  if (auto earlier = entry.lock()) return earlier;
  entry = allocation;
  return allocation;
}

void SharedMemory::leave(cl_mem memory) noexcept {
  const std::scoped_lock lock{mutex_};
  const auto entry = allocations_.find(memory);
  if (entry != allocations_.end() && entry->second.expired()) allocations_.erase(entry);
}

}  // namespace clrt::detail
