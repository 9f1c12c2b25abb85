#pragma once

#include <cstddef>
#include <utility>

namespace clrt::detail {

/// Uninitialised host memory that can grow. A large block is backed by huge pages and grows without
/// a copy, since faults and copies would otherwise take as long as the join that fills it.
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

}  // namespace clrt::detail
