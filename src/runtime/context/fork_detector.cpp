#include "runtime/context/fork_detector.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

#include "clrt/runtime/error.hpp"

namespace clrt::detail {

ForkDetector::ForkDetector() noexcept : creator_(getpid()) {
  void* page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return;  // NOLINT(performance-no-int-to-ptr)
  page_ = static_cast<char*>(page);
  *page_ = madvise(page, 1, MADV_WIPEONFORK) == 0 ? 1 : 0;
}

ForkDetector::~ForkDetector() {
  if (page_ != nullptr) munmap(page_, 1);
}

bool ForkDetector::forked() const noexcept {
  return (page_ == nullptr || *page_ == 0) && getpid() != creator_;
}

void refuse_fork(std::string_view operation) {
  throw Unsupported(operation,
                    "this process was forked from one that had used OpenCL, and its drivers do not "
                    "survive a fork; start the child with exec");
}

void claim_drivers(std::string_view operation) {
  static std::atomic<pid_t> owner = 0;  // the drivers' state is the whole process's too
  pid_t earlier = 0;
  if (!owner.compare_exchange_strong(earlier, getpid()) && earlier != getpid())
    refuse_fork(operation);
}

}  // namespace clrt::detail
