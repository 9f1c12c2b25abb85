// Exact conversion between Arrow's numbers. It runs for every row, so it is all inline.
#pragma once

#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "arrow/bits.hpp"
#include "arrow/type.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {

static_assert(std::endian::native == std::endian::little, "a narrower integer is a prefix");

/// Element `index` of a buffer of bits or integers.
inline Int128 integer_at(ArrowStorage storage, const void* buffer, std::size_t index) noexcept {
  const auto either = [&]<class Signed>(Signed) -> Int128 {
    const auto value = element_at<Signed>(buffer, index);
    if (storage.layout == ArrowLayout::signed_integers) return value;
    return static_cast<std::make_unsigned_t<Signed>>(value);
  };
  if (storage.width == 8) return either(std::int64_t{});
  if (storage.width == 4) return either(std::int32_t{});
  if (storage.width == 2) return either(std::int16_t{});
  if (storage.width == 1) return either(std::int8_t{});
  if (storage.width == 16) return element_at<Int128>(buffer, index);
  return bit_at(buffer, index) ? 1 : 0;
}

/// A decimal256, as it is stored.
struct Int256 {
  static Int256 of(Int128 value) noexcept { return {value, value < 0 ? -1 : 0}; }
  bool fits_low_half() const noexcept { return high == of(low).high; }

  Int128 low;
  Int128 high;
};

/// Writes values of one type in the flat storage of another that it is comparable with.
class NumberConversion {
 public:
  NumberConversion(const ArrowType& from, const ArrowType& to) noexcept
      : from_(from.storage), to_(to.family == ArrowFamily::null ? ArrowStorage{} : to.flat) {
    if (from.unit == to.unit) return;
    rescales_ = true;
    times_ = from.unit.multiple;
    over_ = to.unit.multiple;
    const int digits = from.unit.exponent - to.unit.exponent;
    Int128& factor = digits > 0 ? times_ : over_;
    for (int digit = 0; digit < std::abs(digits) && !only_zero_; ++digit) {
      only_zero_ = __builtin_mul_overflow(factor, 10, &factor);
    }
  }

  /// Converts element `index` of `buffer`. Returns false if the new type cannot hold it exactly.
  bool operator()(const void* buffer, std::size_t index, std::byte* result) const noexcept {
    if (to_.layout == ArrowLayout::nothing) return false;
    if (from_.layout == ArrowLayout::floats) {
      const double value =
          from_.width == 4 ? element_at<float>(buffer, index) : element_at<double>(buffer, index);
      if (to_.layout == ArrowLayout::floats) return store_float(value, result);
      return std::abs(value) < 0x1p64 && value == std::trunc(value) &&
             store_integer(static_cast<Int128>(value), result);
    }
    if (from_.width == sizeof(Int256)) {
      const auto wide = element_at<Int256>(buffer, index);
      if (to_.width == sizeof wide) return store(wide, result);
      return wide.fits_low_half() && store_integer(wide.low, result);
    }
    Int128 value = integer_at(from_, buffer, index);
    if (to_.layout == ArrowLayout::floats) {
      const auto rounded = static_cast<double>(value);
      return static_cast<Int128>(rounded) == value && store_float(rounded, result);
    }
    return (!rescales_ || rescale(value)) && store_integer(value, result);
  }

 private:
  template <class T>
  static bool store(T value, std::byte* result) noexcept {
    std::memcpy(result, &value, sizeof value);
    return true;
  }

  bool rescale(Int128& value) const noexcept {
    if (only_zero_) return value == 0;
    if (__builtin_mul_overflow(value, times_, &value)) return false;
    if (over_ == 1) return true;
    const Int128 scaled = std::exchange(value, value / over_);
    return value * over_ == scaled;
  }

  bool store_float(double value, std::byte* result) const noexcept {
    if (to_.width == 8) return store(value, result);
    if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) return false;
    const auto narrow = static_cast<float>(value);
    return (narrow == value || std::isnan(value)) && store(narrow, result);
  }

  bool store_integer(Int128 value, std::byte* result) const noexcept {
    if (to_.width == 32) return store(Int256::of(value), result);
    if (to_.width == 16) return store(value, result);
    if (integer_at(to_, &value, 0) != value) return false;
    if (to_.width == 8) return store(static_cast<std::uint64_t>(value), result);
    if (to_.width == 4) return store(static_cast<std::uint32_t>(value), result);
    if (to_.width == 2) return store(static_cast<std::uint16_t>(value), result);
    return store(static_cast<std::uint8_t>(value), result);
  }

  ArrowStorage from_;
  ArrowStorage to_;
  bool rescales_ = false;
  bool only_zero_ = false;  // the units are too far apart for any other value to exist in both
  Int128 times_ = 1;
  Int128 over_ = 1;
};

}  // namespace clrt::detail
