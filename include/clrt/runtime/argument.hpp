// What a launch knows about each C++ argument, so that it can check it against the kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "clrt/runtime/view.hpp"

namespace clrt {

/// The argument for a `local T*` parameter: room for `size` elements in each work-group.
template <class T>
struct Local {
  std::size_t size;
};

namespace detail {

struct ValueType {
  enum Kind : std::uint8_t { opaque, signed_integer, unsigned_integer, floating };

  template <class T>
  static constexpr ValueType of() noexcept {
    if (std::is_floating_point_v<T>) return {floating, sizeof(T)};
    if (!std::is_integral_v<T>) return {opaque, sizeof(T)};
    return {std::is_signed_v<T> ? signed_integer : unsigned_integer, sizeof(T)};
  }

  Kind kind;
  std::size_t size;
};

/// CLRT_STEP, CLRT_FUSED_STEPS or CLRT_GRID_STEPS.
enum class StepKind : std::uint8_t { single, fused, grid };

/// The argument for one of those.
struct StepGuard {
  const RawView* flag = nullptr;  // the loop's; null outside a loop
  std::uint64_t first = 0;
  std::uint64_t count = 1;
  StepKind kind = StepKind::single;
  std::uint32_t most_members = 0;  // see clrt/flow/team.cl
  std::uint32_t patience = 0;
};

/// Whether `raw_of` gives a T's StepGuard. The layer that has such a class says so.
template <class T>
inline constexpr bool holds_step_guard = false;

/// Refers to the caller's object, so it lasts only for the launch.
struct Argument {
  enum Kind : std::uint8_t { value, view, read_only_view, local, step };

  Kind kind;
  ValueType type;
  const void* object;  // the value, its RawView, its element count, or its StepGuard
};

template <class T>
Argument describe(const View<const T>* view) {
  return {Argument::read_only_view, ValueType::of<T>(), &raw_of(*view)};
}

template <class T, std::enable_if_t<!std::is_const_v<T>, int> = 0>
Argument describe(const View<T>* view) {
  return {Argument::view, ValueType::of<T>(), &raw_of(*view)};
}

inline Argument describe(const RawView* view) {
  return {Argument::view, {ValueType::opaque, view->element_size}, view};
}

template <class T, class = void>
inline constexpr bool is_view = false;
template <class T>
inline constexpr bool is_view<T, std::void_t<decltype(describe(std::declval<const T*>()))>> = true;

inline Argument argument_for(const StepGuard& guard) { return {Argument::step, {}, &guard}; }

template <class T>
Argument argument_for(const T& object) {
  if constexpr (holds_step_guard<T>) {
    return argument_for(raw_of(object));
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    static_assert(!std::is_pointer_v<T> && !std::is_array_v<T>,
                  "a kernel cannot reach host memory: upload it, and pass the buffer");
    return {Argument::value, ValueType::of<T>(), &object};
  } else {
    static_assert(
        is_view<T>,
        "a kernel takes views and plain values: upload a vector, and of a Column pass its "
        "values<T>(), offsets(), bytes() or validity().bits");
    return describe(&object);
  }
}

template <class T>
Argument argument_for(const Local<T>& local) {
  return {Argument::local, ValueType::of<T>(), & local.size};
}

}  // namespace detail
}  // namespace clrt
