#pragma once

#include <utility>

#include "clrt/runtime/error.hpp"

namespace clrt::detail {

/// The runtime's way into the public handle classes, which befriend it.
struct Internals {
  /// May be null.
  template <class Public>
  static const auto& pointer(const Public& object) noexcept {
    return object.state_;
  }

  template <class Public, class State>
  static Public wrap(State state) {
    return attach(Public{}, std::move(state));
  }

  template <class Public, class State>
  static Public attach(Public object, State state) {
    object.state_ = std::move(state);
    return object;
  }
};

template <class Public>
auto& state_of(const Public& object) {
  const auto& state = Internals::pointer(object);
  if (!state) throw InvalidArgument("use an object", "it has been moved from");
  return *state;
}

}  // namespace clrt::detail
