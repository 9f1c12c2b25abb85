#include "runtime/fork_detector.hpp"

#include <sys/mman.h>
#include <unistd.h>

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

}  // namespace clrt::detail
