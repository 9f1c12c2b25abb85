#include "tool/text/number.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

namespace clrt::tool {
namespace {

/// The most trailing zeros that are written out. 2^64 has 20 digits.
constexpr std::int64_t most_plain_zeros = 20;

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

/// Takes an optional sign, and returns whether it is a minus.
bool take_sign(std::string_view& text) { return !take(text, '+') && take(text, '-'); }

std::string_view take_digits(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && text[size] >= '0' && text[size] <= '9') ++size;
  const std::string_view digits = text.substr(0, size);
  text.remove_prefix(size);
  return digits;
}

/// Digits with an optional point. One of its two parts is not empty.
struct Mantissa {
  std::string_view whole;
  std::string_view fraction;
};

std::optional<Mantissa> take_mantissa(std::string_view& text) {
  const std::string_view whole = take_digits(text);
  const std::string_view fraction = take(text, '.') ? take_digits(text) : std::string_view{};
  if (whole.empty() && fraction.empty()) return std::nullopt;
  return Mantissa{whole, fraction};
}

std::optional<std::int64_t> take_integer(std::string_view& text) {
  const bool negative = take_sign(text);
  const auto value = parse_plain<std::int32_t>(take_digits(text));
  if (!value) return std::nullopt;
  return negative ? -*value : *value;
}

/// 0 if there is no exponent after one of `letters`, and nothing if it is malformed.
std::optional<std::int64_t> take_exponent(std::string_view& text, std::string_view letters) {
  if (text.empty() || letters.find(text.front()) == std::string_view::npos) return 0;
  text.remove_prefix(1);
  return take_integer(text);
}

/// Fortran drops the letter to make room for a third digit, as in "1.0-100".
bool is_bare_exponent(std::string_view text) {
  return text.size() == 4 && (text.front() == '+' || text.front() == '-');
}

double nearest_double(const Mantissa& mantissa, std::int64_t exponent) {
  std::string digits = std::string{mantissa.whole}.append(mantissa.fraction);
  const std::int64_t power = exponent - std::ssize(mantissa.fraction);
  if (const auto value = parse_plain<double>(digits + 'e' + std::to_string(power))) return *value;
  // It is out of range, at one end or the other.
  digits.erase(0, digits.find_first_not_of('0'));
  return power + std::ssize(digits) > 0 ? std::numeric_limits<double>::infinity() : 0;
}

}  // namespace

std::optional<std::size_t> parse_column_number(std::string_view text) {
  const std::size_t number = parse_plain<std::size_t>(text).value_or(0);
  if (number == 0) return std::nullopt;
  return number - 1;
}

std::optional<std::string> canonical_number(std::string_view text) {
  const bool negative = take_sign(text);
  const auto mantissa = take_mantissa(text);
  const auto exponent = take_exponent(text, "eE");
  if (!mantissa || !exponent || !text.empty()) return std::nullopt;

  // Bring the value to the form digits * 10^power, with no zero at either end of the digits.
  std::string digits = std::string{mantissa->whole}.append(mantissa->fraction);
  std::int64_t power = *exponent - std::ssize(mantissa->fraction);
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return "0";
  for (; digits.back() == '0'; ++power) digits.pop_back();

  if (negative) digits.insert(0, 1, '-');
  if (power >= 0 && power <= most_plain_zeros) {
    digits.append(power, '0');
  } else {
    digits.append("e").append(std::to_string(power));
  }
  return digits;
}

std::optional<std::uint64_t> parse_whole_number(std::string_view text) {
  if (const auto plain = parse_plain<std::uint64_t>(text)) return plain;
  const auto canonical = canonical_number(text);
  return canonical ? parse_plain<std::uint64_t>(*canonical) : std::nullopt;
}

std::optional<double> parse_real(std::string_view text) {
  if (const auto plain = parse_plain<double>(text); plain && std::isfinite(*plain)) return plain;

  const bool has_point = text.find('.') != std::string_view::npos;
  const bool negative = take_sign(text);
  const auto mantissa = take_mantissa(text);
  const auto exponent =
      has_point && is_bare_exponent(text) ? take_integer(text) : take_exponent(text, "eEdDqQ");
  if (!mantissa || !exponent || !text.empty()) return std::nullopt;
  const double magnitude = nearest_double(*mantissa, *exponent);
  return negative ? -magnitude : magnitude;
}

std::string format_real(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace clrt::tool
