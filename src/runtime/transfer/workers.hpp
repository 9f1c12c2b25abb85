#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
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

  /// The same for other work on so many elements, which must not throw.
  using Work = std::function<void(std::size_t first, std::size_t count)>;
  void share(std::size_t size, std::size_t element_bytes, const Work& work);

  std::size_t threads() const noexcept { return wanted_; }

 private:
  struct Job {
    const Work& work;
    std::size_t piece;
    std::size_t unclaimed;  // pieces are claimed from the end
    std::atomic<std::size_t> unfinished;
  };

  void start();
  void work(const std::stop_token& stop);
  void do_piece(Job& job, std::unique_lock<std::mutex>& lock);

  const std::size_t wanted_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::vector<Job*> jobs_;  // those with unclaimed pieces, oldest first
  std::atomic<bool> has_jobs_ = false;
  std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace clrt::detail
