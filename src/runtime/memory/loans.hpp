#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace clrt::detail {

class Allocation;

/// The ranges of host memory that a context's buffers wrap. OpenCL leaves it undefined what
/// commands do with two buffers over the same memory, so no two of these overlap. Thread-safe.
class Loans {
 public:
  struct Answer {
    bool granted = false;              ///< The range is the caller's to wrap, until `end`.
    std::shared_ptr<Allocation> same;  ///< Or else the buffer of exactly this range, if any.
  };

  Answer ask(const void* host, std::size_t bytes);
  /// Names the buffer of a range that was granted.
  void wrap(const void* host, const std::shared_ptr<Allocation>& allocation);
  void end(const void* host) noexcept;

 private:
  struct Loan {
    std::uintptr_t end;
    std::weak_ptr<Allocation> allocation;
  };

  std::mutex mutex_;
  std::map<std::uintptr_t, Loan> by_start_;
};

}  // namespace clrt::detail
