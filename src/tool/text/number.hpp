#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clrt::tool {

/// Nothing unless all of `text` is one number that `Number` holds, as `std::from_chars` reads it.
template <class Number>
std::optional<Number> parse_plain(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The index of the column with this number from 1, or nothing if `text` is not such a number.
std::optional<std::size_t> parse_column_number(std::string_view text);

/// One spelling for all decimal numbers of equal value, or nothing if `text` is not such a number:
/// "+007", "7.0" and "0.7e1" all give "7". It never rounds, however many digits there are.
/// Every 64-bit integer comes out as plain digits.
std::optional<std::string> canonical_number(std::string_view text);

/// Nothing unless `text` is a decimal number whose value is whole and fits: "7", "+7" or "7.0e0".
std::optional<std::uint64_t> parse_whole_number(std::string_view text);

/// The double nearest to a decimal number, which is infinite if it is too large. Fortran's
/// exponents count too: "1.0D+00", "1.0Q0" and "1.0-100". Nothing for other text, such as "nan" or
/// "inf".
std::optional<double> parse_real(std::string_view text);

/// The shortest text that reads back as the same double.
std::string format_real(double value);

}  // namespace clrt::tool
