#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace clrt::detail {

/// Threads that share a large `memcpy`, since one core copies at a quarter of the bus's rate.
/// They start with the first such copy. Thread-safe: concurrent copies share them.
class CopyWorkers {
 public:
  explicit CopyWorkers(std::size_t threads) noexcept : wanted_(threads) {}

  /// The calling thread works too, and returns when all is copied.
  void copy(void* destination, const void* source, std::size_t bytes);

  std::size_t threads() const noexcept { return wanted_; }

 private:
  struct Job {
    std::byte* destination;
    const std::byte* source;
    std::size_t unclaimed;  // bytes; pieces are claimed from the end
    std::atomic<std::size_t> unfinished;
  };

  void start();
  void work(const std::stop_token& stop);
  void copy_piece(Job& job, std::unique_lock<std::mutex>& lock);

  const std::size_t wanted_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::vector<Job*> jobs_;  // those with unclaimed pieces, oldest first
  std::atomic<bool> has_jobs_ = false;
  std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace clrt::detail
