#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "clrt/runtime/context.hpp"

namespace clrt {

namespace detail {
std::shared_ptr<void> allocate_pinned(const Context& context, std::size_t size,
                                      std::size_t element_size);
}

/// A host array that the device reaches at the full speed of the bus. Pinning is slow, so the
/// context pools this memory too.
template <class T>
class PinnedBuffer {
  static_assert(std::is_trivially_copyable_v<T>, "device elements must be trivially copyable");

 public:
  PinnedBuffer() = default;
  /// `size` uninitialised elements. Throws OutOfMemory past the pinned budget.
  PinnedBuffer(const Context& context, std::size_t size)
      : memory_(detail::allocate_pinned(context, size, sizeof(T))), size_(size) {}
  PinnedBuffer(PinnedBuffer&&) noexcept = default;
  PinnedBuffer& operator=(PinnedBuffer&&) noexcept = default;

  std::size_t size() const noexcept { return memory_ ? size_ : 0; }
  T* data() noexcept { return static_cast<T*>(memory_.get()); }
  const T* data() const noexcept { return static_cast<const T*>(memory_.get()); }
  T& operator[](std::size_t index) noexcept { return data()[index]; }
  const T& operator[](std::size_t index) const noexcept { return data()[index]; }
  T* begin() noexcept { return data(); }
  T* end() noexcept { return data() + size(); }
  const T* begin() const noexcept { return data(); }
  const T* end() const noexcept { return data() + size(); }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace clrt
