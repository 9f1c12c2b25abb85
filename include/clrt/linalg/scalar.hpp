#pragma once

#include <array>
#include <type_traits>

#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/transfer.hpp"

namespace clrt {

/// A float or a double that lives on the device. A kernel takes it as a pointer to one element.
template <class T>
class Scalar : public View<T> {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "use float or double");

 public:
  /// Does not block.
  explicit Scalar(Queue& queue, T value = 0) : View<T>(detail::allocate(queue, 1, sizeof(T))) {
    clrt::fill(queue, *this, value);
  }
  Scalar(Scalar&&) noexcept = default;
  Scalar& operator=(Scalar&&) noexcept = default;

  /// Blocks until all work that sets it, on any queue, is done.
  T read(Queue& queue) const {
    std::array<T, 1> value{};
    clrt::download(queue, *this, value);
    return value[0];
  }
};

}  // namespace clrt
