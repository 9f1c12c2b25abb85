#include "tool/text/text.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <utility>

namespace clrt::tool {
namespace {

/// A code point and its bytes. Bytes that are not UTF-8 have a negative code.
struct Character {
  UChar32 code;
  std::string_view bytes;
};

Character take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, text.size(), code);  // NOLINT(bugprone-*): ICU's macro
  const Character character{code, text.substr(0, size)};
  text.remove_prefix(size);
  return character;
}

void append(std::string& text, UChar32 code) {
  std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

bool is_invisible(UChar32 code) {
  return u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

/// Takes back what a word processor does to typed text.
std::string as_typed(std::string_view text) {
  std::string typed;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code == U'‘' || code == U'’') {
      typed += '\'';
    } else if (code == U'“' || code == U'”') {
      typed += '"';
    } else if (u_hasBinaryProperty(code, UCHAR_DASH) != 0) {
      typed += '-';
    } else if (u_isUWhiteSpace(code) != 0) {
      typed += ' ';
    } else if (!is_invisible(code)) {
      typed += bytes;
    }
  }
  return typed;
}

/// Text that is too long for ICU stays as it is.
std::string to_nfkc(std::string text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfkc = icu::Normalizer2::getNFKCInstance(status);
  if (U_FAILURE(status)) throw std::runtime_error("ICU's data files are missing; install it again");
  if (!std::in_range<std::int32_t>(text.size())) return text;
  std::string normal;
  icu::StringByteSink<std::string> sink{&normal};
  nfkc->normalizeUTF8(0, text, sink, nullptr, status);
  return normal;
}

std::string hexadecimal(std::uint32_t value, int digits) {
  std::string text;
  while (digits-- > 0) text += "0123456789abcdef"[value >> 4 * digits & 0xF];
  return text;
}

/// A character that would not show, or would pass for a space, is spelled out as in C.
std::string visible(const Character& character) {
  const auto [code, bytes] = character;
  if (code == '\t') return "\\t";
  if (code < ' ' || code == 0x7F) {
    std::string escapes;
    for (const unsigned char byte : bytes) escapes += "\\x" + hexadecimal(byte, 2);
    return escapes;
  }
  if (code == ' ' || (u_isgraph(code) != 0 && !is_invisible(code))) return std::string{bytes};
  return code <= 0xFFFF ? "\\u" + hexadecimal(code, 4) : "\\U" + hexadecimal(code, 8);
}

}  // namespace

std::optional<std::size_t> find_malformed_utf8(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    if (is_ascii(rest.front())) {  // as most bytes of most files are
      rest.remove_prefix(1);
      continue;
    }
    const Character character = take_character(rest);
    if (character.code < 0) return character.bytes.data() - text.data();
  }
  return std::nullopt;
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  char previous = '\0';
  for (const char byte : text) {
    if (byte == '\r' || (byte == '\n' && previous != '\r')) ++count;
    previous = byte;
  }
  return count;
}

std::string_view trim(std::string_view text) {
  while (!text.empty()) {
    if (const std::size_t bytes = leading_space_bytes(text)) {
      text.remove_prefix(bytes);
    } else if (is_space(text.back())) {
      text.remove_suffix(1);
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      break;
    }
  }
  return text;
}

std::string fold_case(std::string_view text) {
  std::string folded;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code < 0) {
      folded += bytes;
    } else if (code < 0x80) {
      folded += static_cast<char>(code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code);
    } else {
      // Unlike u_foldCase, the way through upper case also unites the Turkish İ and ı with i.
      append(folded, u_tolower(u_toupper(code)));
    }
  }
  return folded;
}

std::string normalize(std::string_view text) {
  std::string normal =
      std::ranges::all_of(text, is_ascii) ? std::string{text} : to_nfkc(as_typed(text));
  std::ranges::replace_if(normal, is_space, ' ');
  const auto both_spaces = [](char one, char other) { return one == ' ' && other == ' '; };
  normal.erase(std::unique(normal.begin(), normal.end(), both_spaces), normal.end());
  return normal;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string quoted = "'";
  while (!text.empty() && quoted.size() <= longest) quoted += visible(take_character(text));
  return quoted + (text.empty() ? "'" : "...'");
}

std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace clrt::tool
