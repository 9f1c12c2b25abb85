// Small helpers for messages and for source text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>

namespace clrt::detail {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return std::move(text).str();
}

constexpr bool is_word_character(char c) noexcept {
  return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

constexpr bool is_identifier(std::string_view text) noexcept {
  return !text.empty() && text.front() > '9' && std::ranges::all_of(text, is_word_character);
}

/// "1536 bytes", or "3145728 bytes (3 MiB)".
inline std::string describe_bytes(std::size_t bytes) {
  if (bytes < (1U << 20U)) return concat(bytes, " bytes");
  return concat(bytes, " bytes (", bytes >> 20U, " MiB)");
}

}  // namespace clrt::detail
