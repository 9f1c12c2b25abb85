#pragma once

#include <atomic>
#include <thread>

namespace clrt::detail {

/// For a few instructions that every launch runs. It takes one atomic, where a mutex takes two.
class SpinLock {
 public:
  void lock() noexcept {
    while (held_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() noexcept { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

}  // namespace clrt::detail
