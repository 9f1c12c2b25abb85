#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "clrt/runtime/transfer.hpp"

namespace clrt {

namespace detail {

class HostBytes {
 public:
  HostBytes() = default;
  explicit HostBytes(std::size_t size) { extend(size); }
  HostBytes(HostBytes&& other) noexcept { swap(other); }
  HostBytes& operator=(HostBytes&& other) noexcept {
    swap(other);
    return *this;
  }
  ~HostBytes();

  static HostBytes zeros(std::size_t size);

  /// Adds `count` bytes, and returns the first of them. Throws OutOfMemory.
  std::byte* extend(std::size_t count) {
    if (count > capacity_ - size_ || data_ == nullptr) grow(size_ + count);
    return data_ + std::exchange(size_, size_ + count);
  }

  /// Adds a view's bytes, or nothing if it throws. Blocks.
  void append(Queue& queue, const RawView& source);

  std::size_t size() const noexcept { return size_; }
  template <class T = std::byte>
  T* data() const noexcept {
    return reinterpret_cast<T*>(data_);
  }

 private:
  void grow(std::size_t size);
  void swap(HostBytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace detail

/// A pageable host array for large results, which grows without a copy. It is backed by huge pages
/// and is never cleared, so it fills several times as fast as a new std::vector.
template <class T>
class HostBuffer {
  static_assert(std::is_trivially_copyable_v<T>, "device elements must be trivially copyable");
  static_assert(alignof(T) <= alignof(std::max_align_t), "the elements are over-aligned");

 public:
  /// Downloads a view onto the end, which may move the elements. Blocks. Throws OutOfMemory.
  void append(Queue& queue, const View<const T>& view) {
    bytes_.append(queue, detail::raw_of(view));
  }

  std::size_t size() const noexcept { return bytes_.size() / sizeof(T); }
  T* data() noexcept { return bytes_.data<T>(); }
  const T* data() const noexcept { return bytes_.data<T>(); }
  T& operator[](std::size_t index) noexcept { return data()[index]; }
  const T& operator[](std::size_t index) const noexcept { return data()[index]; }
  T* begin() noexcept { return data(); }
  T* end() noexcept { return data() + size(); }
  const T* begin() const noexcept { return data(); }
  const T* end() const noexcept { return data() + size(); }

 private:
  detail::HostBytes bytes_;
};

}  // namespace clrt
