// Input and output with no copy on a device that shares host memory. On any other device these
// copy, so one program serves both.
#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

#include "clrt/runtime/transfer.hpp"

namespace clrt {

namespace detail {
/// A view that reads in place keeps `owner` alive.
RawView borrow(Queue& queue, const void* host, std::size_t size, std::size_t element_size,
               std::shared_ptr<const void> owner = {});
std::shared_ptr<const void> map(Queue& queue, const RawView& view);
}  // namespace detail

/// Lets the device read a host array in place. The array must stay alive and unchanged until the
/// last view of it is destroyed, which blocks until the device has finished with it.
/// Blocks where it has to copy, which it also does for a range that partly overlaps a borrowed one.
template <class HostArray>
View<const detail::ElementOf<HostArray>> borrow(Queue& queue, const HostArray& host) {
  using T = detail::ElementOf<HostArray>;
  return View<const T>{detail::borrow(queue, std::data(host), std::size(host), sizeof(T))};
}

/// A temporary would be gone before the device reads it.
template <class HostArray, class = std::enable_if_t<!std::is_void_v<detail::ElementOf<HostArray>>>>
void borrow(Queue& queue, const HostArray&& host) = delete;

/// A view's elements, readable on the host. While it lives, a command that would write to any part
/// of the same buffer throws InvalidArgument.
template <class T>
class Mapping {
 public:
  /// Blocks until the elements are ready.
  Mapping(Queue& queue, const View<const T>& view)
      : memory_(detail::map(queue, detail::raw_of(view))), size_(view.size()) {}

  std::size_t size() const noexcept { return memory_ ? size_ : 0; }
  const T* data() const noexcept { return static_cast<const T*>(memory_.get()); }
  const T& operator[](std::size_t index) const noexcept { return data()[index]; }
  const T* begin() const noexcept { return data(); }
  const T* end() const noexcept { return data() + size(); }

 private:
  std::shared_ptr<const void> memory_;
  std::size_t size_;
};

}  // namespace clrt
