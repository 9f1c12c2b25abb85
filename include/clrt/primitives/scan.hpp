// Sums, minima and maxima of integers and floats: of all, or running. None of these blocks.
#pragma once

#include <cstdint>
#include <type_traits>

#include "clrt/columns/types.hpp"
#include "clrt/runtime/queue.hpp"
#include "clrt/runtime/view.hpp"

namespace clrt {

/// Sums of integers wrap round. Floats are added in an order that is the same on every run, and NaN
/// is above every number. Of no values, they give 0, and the type's highest and lowest value.
enum class Reduction : std::uint8_t { sum, min, max };

namespace detail {

/// Values are converted to the results' type before they are combined.
struct Combination {
  ColumnType values;
  ColumnType results;
  Reduction reduction;
};

template <class T, class Result>
constexpr Combination combination(Reduction reduction) noexcept {
  static_assert(!std::is_const_v<Result>, "cannot write results to a read-only view");
  static_assert(
      sizeof(Result) >= sizeof(T) && (std::is_integral_v<T> || std::is_floating_point_v<Result>),
      "the results' type must be at least as wide as the values', and a float if they are");
  return {number_type<T>(), number_type<Result>(), reduction};
}

void reduce_into(Queue& queue, const RawView& values, const RawView& result, Combination how);
void scan_into(Queue& queue, const RawView& values, const RawView& results, Combination how,
               bool exclusive);

}  // namespace detail

/// `result` has one element, as a Scalar does. Its type may be wider than the values', and the work
/// is done in it. Throws Unsupported for doubles on a device without fp64, as the scans do.
template <class T, class Result>
void reduce(Queue& queue, const View<const T>& values, const View<Result>& result,
            Reduction reduction = Reduction::sum) {
  detail::reduce_into(queue, detail::raw_of(values), detail::raw_of(result),
                      detail::combination<T, Result>(reduction));
}

/// Result i combines the values up to and with i. `results` has the size of `values`. It may be the
/// same view, but must not overlap them otherwise.
template <class T, class Result>
void inclusive_scan(Queue& queue, const View<const T>& values, const View<Result>& results,
                    Reduction reduction = Reduction::sum) {
  detail::scan_into(queue, detail::raw_of(values), detail::raw_of(results),
                    detail::combination<T, Result>(reduction), false);
}

/// Result i combines the values before i. There may be one result more, for the total, which turns
/// lengths into offsets.
template <class T, class Result>
void exclusive_scan(Queue& queue, const View<const T>& values, const View<Result>& results,
                    Reduction reduction = Reduction::sum) {
  detail::scan_into(queue, detail::raw_of(values), detail::raw_of(results),
                    detail::combination<T, Result>(reduction), true);
}

}  // namespace clrt
