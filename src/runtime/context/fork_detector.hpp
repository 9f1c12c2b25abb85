#pragma once

#include <sys/types.h>

#include <string_view>

namespace clrt::detail {

/// Tells whether this process is a fork of the one that made it. Every launch asks, so where the
/// system allows it the answer comes from a page that a fork wipes, not from a system call.
class ForkDetector {
 public:
  ForkDetector() noexcept;
  ForkDetector(const ForkDetector&) = delete;
  ForkDetector& operator=(const ForkDetector&) = delete;
  ~ForkDetector();

  bool forked() const noexcept;

 private:
  pid_t creator_;
  char* page_ = nullptr;
};

[[noreturn]] void refuse_fork(std::string_view operation);

/// For calls that have no context yet. Throws if a parent of this process has made one of them.
void claim_drivers(std::string_view operation);

}  // namespace clrt::detail
