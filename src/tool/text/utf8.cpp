#include "tool/text/utf8.hpp"

#include <array>
#include <bit>

namespace clrt::tool {
namespace {

constexpr int continuation_bits = 6;
constexpr char32_t continuation_mask = 0x3F;
constexpr char32_t largest_code_point = 0x10FFFF;

std::size_t encoded_bytes(char32_t value) {
  if (value < 0x80) return 1;
  if (value < 0x800) return 2;
  return value < 0x10000 ? 3 : 4;
}

std::size_t leading_ones(char byte) { return std::countl_one(static_cast<unsigned char>(byte)); }

}  // namespace

std::optional<CodePoint> first_code_point(std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (is_ascii(text[0])) return CodePoint{static_cast<char32_t>(text[0]), 1};

  const std::size_t bytes = leading_ones(text[0]);
  if (bytes < 2 || bytes > 4 || bytes > text.size()) return std::nullopt;
  char32_t value = static_cast<unsigned char>(text[0]) & (0x7FU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (leading_ones(byte) != 1) return std::nullopt;
    value = value << continuation_bits | (static_cast<unsigned char>(byte) & continuation_mask);
  }
  if (encoded_bytes(value) != bytes || is_surrogate(value) || value > largest_code_point) {
    return std::nullopt;
  }
  return CodePoint{value, bytes};
}

std::optional<std::size_t> find_malformed_utf8(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    if (is_ascii(text[offset])) {
      ++offset;
    } else if (const auto letter = first_code_point(text.substr(offset))) {
      offset += letter->bytes;
    } else {
      return offset;
    }
  }
  return std::nullopt;
}

void append_utf8(std::string& text, char32_t value) {
  constexpr std::array<char32_t, 4> lead_marks{0x00, 0xC0, 0xE0, 0xF0};
  std::size_t rest = encoded_bytes(value) - 1;
  text += static_cast<char>(lead_marks[rest] | value >> (continuation_bits * rest));
  while (rest-- > 0) {
    text += static_cast<char>(0x80 | (value >> (continuation_bits * rest) & continuation_mask));
  }
}

}  // namespace clrt::tool
