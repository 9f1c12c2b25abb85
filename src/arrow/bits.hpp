// Arrow's bitmaps, and reads that assume no alignment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "clrt/runtime/host_buffer.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {

template <class T>
T element_at(const void* buffer, std::size_t index) noexcept {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(buffer) + index * sizeof(T), sizeof(T));
  return value;
}

inline bool bit_at(const void* bits, std::size_t index) noexcept {
  return (element_at<std::uint8_t>(bits, index / 8) >> index % 8 & 1) != 0;
}

/// A bitmap that starts with every bit set.
class Bitmap {
 public:
  explicit Bitmap(std::size_t size) noexcept : size_(size) {}

  /// Call it at most once for each bit.
  void clear(std::size_t index) {
    if (cleared_++ == 0) fill();
    bytes_.data()[index / 8] &= ~(std::byte{1} << index % 8);
  }
  std::size_t cleared() const noexcept { return cleared_; }

  /// Holds no memory if no bit was cleared, which is how Arrow says that no row is null.
  HostBytes release() noexcept { return std::move(bytes_); }
  /// Holds memory in any case.
  HostBytes release_filled() {
    if (cleared_ == 0) fill();
    return release();
  }

 private:
  void fill() {
    bytes_ = HostBytes{divide_up(size_, 8)};
    std::memset(bytes_.data(), 0xff, bytes_.size());
  }

  std::size_t size_;
  std::size_t cleared_ = 0;
  HostBytes bytes_;
};

}  // namespace clrt::detail
