#pragma once

#include <cstddef>
#include <utility>

#include "clrt/runtime/queue.hpp"
#include "clrt/runtime/view.hpp"

namespace clrt {

namespace detail {
RawView allocate(Queue& queue, std::size_t size, std::size_t element_size);
}

/// Device memory from the context's pool, usable wherever a view is. It moves and never copies:
/// `duplicate` makes a copy. It may be destroyed while commands that use it are in flight.
template <class T>
class Buffer : public View<T> {
 public:
  Buffer() = default;
  /// `size` uninitialised elements. Does not block. Throws OutOfMemory here, not at first use.
  Buffer(Queue& queue, std::size_t size) : View<T>(detail::allocate(queue, size, sizeof(T))) {}
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;

  /// Keeps the first `size` elements. The memory behind the rest stays with the buffer.
  void truncate(std::size_t size) { View<T>::operator=(this->slice(0, size)); }
};

}  // namespace clrt
