#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>

#include "clrt/runtime/context.hpp"
#include "runtime/queue/timeline.hpp"

namespace clrt::detail {

/// One OpenCL buffer. Its history stays with it in the pool, so a queue that reuses the block is
/// ordered behind the queues that used it before.
struct Block {
  Handle<cl_mem> memory;
  std::size_t bytes = 0;
  std::uint64_t serial = 0;  // from `next_serial`
  void* host = nullptr;      // where a pinned block is mapped, or the host memory that it wraps
  bool borrowed = false;
  std::uint64_t device_address = 0;  // known once it has been a loop's flag: see clrt/flow/step.cl
  History history;
};

/// A cache of blocks within a budget. Thread-safe.
class Pool {
 public:
  /// Makes a block of the given size, or throws OutOfMemory.
  using Create = std::function<std::unique_ptr<Block>(std::size_t)>;

  Pool(std::string_view operation, std::size_t budget, std::size_t largest_block);

  /// A block of at least `bytes`, for first use on `timeline`, which may be null.
  std::unique_ptr<Block> acquire(std::size_t bytes, const Timeline* timeline, const Create& create);
  /// A block that is not `reusable` goes back to the driver.
  void release(std::unique_ptr<Block> block, bool reusable) noexcept;
  void empty_cache() noexcept;
  /// The same, and restarts the peaks.
  void trim();
  MemoryStats stats() const;
  /// Whether `host` points into a pinned block that is in use.
  bool maps(const void* host) const;

 private:
  using Cache = std::list<std::unique_ptr<Block>>;

  std::unique_ptr<Block> reuse(std::size_t bytes, std::size_t rounded, const Timeline* timeline);
  std::unique_ptr<Block> grow(std::size_t bytes, std::size_t rounded, const Create& create);
  void shrink_cache_to(std::size_t bytes) noexcept;
  [[noreturn]] void refuse(std::size_t bytes, std::string_view reason, int code = 0) const;

  const std::string_view operation_;
  const std::size_t largest_block_;
  mutable std::mutex mutex_;
  Cache cache_;                                // the most recently released first
  std::map<const void*, const void*> mapped_;  // end to start, of the pinned blocks in use
  MemoryStats stats_;
  std::size_t peak_used_ = 0;
};

}  // namespace clrt::detail
