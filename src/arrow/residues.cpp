// A number or a time is an integer times a power of two or of ten. Modulo a prime, those powers can
// be divided by, so each value has one residue, however it is written: 1500 ms is 1.5 s.
#include "arrow/residues.hpp"

#include <cmath>
#include <limits>

#include "arrow/numbers.hpp"

namespace clrt::detail {
namespace {

constexpr int prime_bits = 61;
constexpr std::int64_t prime = (std::int64_t{1} << prime_bits) - 1;

/// What has no residue takes a number that is none.
enum : std::uint64_t { nan_code = prime, infinity_code, negative_infinity_code };

std::uint64_t residue(Int128 value) noexcept {
  const auto remainder = static_cast<std::int64_t>(value % prime);
  return remainder < 0 ? remainder + prime : remainder;
}

std::uint64_t residue_of_unit(ArrowUnit unit) noexcept {
  // By Fermat, exponents count modulo prime - 1.
  std::uint64_t exponent = unit.exponent < 0 ? unit.exponent + (prime - 1) : unit.exponent;
  std::uint64_t result = unit.multiple;
  for (std::uint64_t power = 10; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = residue(Int128{result} * power);
    power = residue(Int128{power} * power);
  }
  return result;
}

/// Two to the `prime_bits` leaves 1, so its exponents count modulo that.
std::uint64_t times_power_of_two(std::int64_t value, int exponent) noexcept {
  return residue(value * (Int128{1} << (exponent % prime_bits + prime_bits) % prime_bits));
}

std::uint64_t code_of_float(double value) noexcept {
  if (std::isnan(value)) return nan_code;
  if (std::isinf(value)) return value > 0 ? infinity_code : negative_infinity_code;
  constexpr int digits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const double whole = std::ldexp(std::frexp(value, &exponent), digits);
  return times_power_of_two(static_cast<std::int64_t>(whole), exponent - digits);
}

std::uint64_t code_of_integer(ArrowStorage storage, const void* values, std::size_t row) noexcept {
  if (storage.width != sizeof(Int256)) return residue(integer_at(storage, values, row));
  const auto [low, high] = element_at<Int256>(values, row);
  const std::uint64_t borrowed = low < 0 ? 1 : 0;  // the low half has no sign of its own
  const auto above = static_cast<std::int64_t>(residue(high) + borrowed);
  return residue(residue(low) + times_power_of_two(above, 128));
}

}  // namespace

std::vector<std::uint64_t> residues(const HostColumn& column, const ArrowType& type) {
  // Numbers that are too wide for a column stand in its bytes.
  const void* values = is_string(column.type()) ? column.bytes().data() : column.data();
  const std::uint64_t unit = residue_of_unit(type.unit);
  const auto code = [&](std::size_t row) {
    if (column.type() == ColumnType::float32) return code_of_float(element_at<float>(values, row));
    if (column.type() == ColumnType::float64) return code_of_float(element_at<double>(values, row));
    return residue(Int128{code_of_integer(type.flat, values, row)} * unit);
  };
  std::vector<std::uint64_t> codes(column.size());
  for (std::size_t row = 0; row < codes.size(); ++row) codes[row] = code(row);
  return codes;
}

}  // namespace clrt::detail
