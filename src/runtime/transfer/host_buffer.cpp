#include "clrt/runtime/host_buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "clrt/runtime/error.hpp"
#include "clrt/runtime/zero_copy.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/context_state.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t huge_page_bytes = 2 * mib;

/// Maps a block, or grows one if `old_bytes` is not 0. Null if the system refuses.
void* map_huge_pages(void* old, std::size_t old_bytes, std::size_t bytes) {
  void* block = old_bytes != 0 ? mremap(old, old_bytes, bytes, MREMAP_MAYMOVE)
                               : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) return nullptr;  // NOLINT(performance-no-int-to-ptr)
  madvise(block, bytes, MADV_HUGEPAGE);     // only a hint, so it may fail
  return block;
}

}  // namespace

HostBytes::~HostBytes() {
  if (capacity_ >= huge_page_bytes) {
    munmap(data_, capacity_);
  } else {
    std::free(data_);
  }
}

HostBytes HostBytes::zeros(std::size_t size) {
  HostBytes bytes{size};
  std::memset(bytes.data(), 0, size);
  return bytes;
}

void HostBytes::append(Queue& queue, const RawView& source) {
  std::byte* end = extend(source.bytes());
  size_ -= source.bytes();
  if (source.size != 0 && profile_of(queue.context()).shares_host_memory) {
    // The driver would copy, and take the new pages' faults, on one core.
    state_of(queue.context()).workers.copy(end, map(queue, source).get(), source.bytes());
  } else {
    download(queue, source, end, source.size);
  }
  size_ += source.bytes();
}

void HostBytes::grow(std::size_t size) {
  std::size_t capacity = std::max({size, 2 * capacity_, std::size_t{64}});
  const bool was_mapped = capacity_ >= huge_page_bytes;
  const bool mapped = capacity >= huge_page_bytes;
  if (mapped) capacity = round_up(capacity, huge_page_bytes);

  void* block = mapped ? map_huge_pages(data_, was_mapped ? capacity_ : 0, capacity)
                       : std::realloc(data_, capacity);
  if (block == nullptr) {
    throw OutOfMemory("allocate host memory",
                      concat("the host has no room for ", describe_bytes(size)));
  }
  if (mapped && !was_mapped && data_ != nullptr) {
    std::memcpy(block, data_, size_);
    std::free(data_);
  }
  data_ = static_cast<std::byte*>(block);
  capacity_ = capacity;
}

}  // namespace clrt::detail
