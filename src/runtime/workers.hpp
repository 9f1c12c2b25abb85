#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace clrt::detail {

/// Threads that share a large `memcpy`, since one core copies at a quarter of the bus's rate.
/// They start with the first such copy. Thread-safe: concurrent copies take turns.
class CopyWorkers {
 public:
  explicit CopyWorkers(std::size_t threads) noexcept : wanted_(threads) {}

  /// The calling thread works too, and returns when all is copied.
  void copy(void* destination, const void* source, std::size_t bytes);

  std::size_t threads() const noexcept { return wanted_; }

 private:
  void start();
  void work(const std::stop_token& stop);
  void copy_pieces(std::unique_lock<std::mutex>& lock);

  const std::size_t wanted_;
  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::condition_variable finished_;
  std::byte* destination_ = nullptr;
  const std::byte* source_ = nullptr;
  std::size_t unclaimed_ = 0;  // bytes; pieces are claimed from the end
  std::size_t unfinished_ = 0;
  std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace clrt::detail
