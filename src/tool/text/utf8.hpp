#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace clrt::tool {

struct CodePoint {
  char32_t value;
  std::size_t bytes;
};

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_surrogate(char32_t value) { return value >= 0xD800 && value <= 0xDFFF; }

/// Nothing if `text` does not start with well-formed UTF-8.
std::optional<CodePoint> first_code_point(std::string_view text);

/// The offset of the first byte that is not well-formed UTF-8, if there is one.
std::optional<std::size_t> find_malformed_utf8(std::string_view text);

void append_utf8(std::string& text, char32_t value);

}  // namespace clrt::tool
