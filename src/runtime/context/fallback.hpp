// How a kernel that the driver refuses falls to the next profile down.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <string>
#include <vector>

#include "clrt/runtime/error.hpp"
#include "clrt/runtime/queue.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {

/// The driver would not create or enqueue a kernel, which so has done nothing.
class KernelRefused : public Error {
 public:
  explicit KernelRefused(const Error& cause) noexcept : Error(cause) {}
};

/// A context's profiles, from the best to the plainest, and the one that it has come down to.
class Ladder {
 public:
  explicit Ladder(std::vector<Profile> rungs) noexcept : rungs_(std::move(rungs)) {}

  /// The calling thread's, inside `with_fallback`; otherwise the context's.
  Profile& in_use() noexcept;
  const Profile& top() const noexcept { return rungs_.front(); }
  const Profile& bottom() const noexcept { return rungs_.back(); }
  KernelProfile describe() const;
  /// For tests, while no other thread uses the context.
  void restart(std::vector<Profile> rungs) noexcept;

 private:
  friend class Attempt;

  std::vector<Profile> rungs_;
  std::atomic<std::size_t> rung_ = 0;
  mutable std::mutex mutex_;
  std::string refusals_;  // that brought it down
};

/// Holds the calling thread to one profile, whatever other threads find out meanwhile.
class Attempt {
 public:
  explicit Attempt(const Context& context);
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  /// If a lower profile has worked, the context keeps to it.
  ~Attempt();

  /// Rethrows the current exception, unless it is a refusal and there is a profile left to try.
  /// Once all have failed, it throws what the first did.
  void step_down();

 private:
  friend Ladder;

  Ladder& ladder_;
  Attempt* const outer_;
  const bool nested_;  // in an attempt on the same ladder, which is the one to try again
  std::size_t rung_;
  std::string refusals_;
  std::exception_ptr first_error_;
};

/// Calls `operation`; and again under the next profile, each time that one of its kernels fails to
/// build or to launch. Only a profile that works is kept, so a mistake in a user's expression
/// changes nothing. Up to its last launch, the operation must be harmless to repeat, and it must
/// read `profile_of` inside. Calls may nest.
template <class Operation>
decltype(auto) with_fallback(const Queue& queue, const Operation& operation) {
  for (Attempt attempt{queue.context()};;) {
    try {
      return operation();
    } catch (...) {
      attempt.step_down();
    }
  }
}

}  // namespace clrt::detail
