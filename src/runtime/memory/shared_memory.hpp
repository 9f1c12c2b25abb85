#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "clrt/runtime/native.hpp"

namespace clrt::detail {

class Allocation;

/// The buffers that the host app knows too, whether its own or ours. Each has one Allocation
/// however often it is adopted, so that overlaps and conflicts between queues are seen.
/// Thread-safe.
class SharedMemory {
 public:
  /// Returns the live allocation that has the same buffer, and else enters and returns this one.
  std::shared_ptr<Allocation> enter(const std::shared_ptr<Allocation>& allocation);
  /// An allocation of `memory` is being destroyed.
  void leave(cl_mem memory) noexcept;

 private:
  std::mutex mutex_;
  std::map<cl_mem, std::weak_ptr<Allocation>> allocations_;
};

}  // namespace clrt::detail
