#include "io/number.hpp"

#include <charconv>
#include <cstdint>

namespace clrt::io {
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

/// 0 if there is no exponent, and nothing if it is malformed.
std::optional<std::int64_t> take_exponent(std::string_view& text) {
  if (!take(text, 'e') && !take(text, 'E')) return 0;
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  std::int32_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
    return std::nullopt;
  }
  return negative ? -value : value;
}

}  // namespace

std::optional<std::string> canonical_number(std::string_view text) {
  const bool negative = take_sign(text);
  const std::string_view whole = take_digits(text);
  const std::string_view fraction = take(text, '.') ? take_digits(text) : std::string_view{};
  if (whole.empty() && fraction.empty()) return std::nullopt;
  const auto exponent = take_exponent(text);
  if (!exponent || !text.empty()) return std::nullopt;

  // Bring the value to the form digits * 10^power, with no zero at either end of the digits.
  std::string digits = std::string{whole}.append(fraction);
  std::int64_t power = *exponent - std::ssize(fraction);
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

}  // namespace clrt::io
