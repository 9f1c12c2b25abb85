#include "tool/text/text.hpp"

#include <locale>
#include <stdexcept>

#include "tool/text/utf8.hpp"

namespace clrt::tool {
namespace {

/// The system's Unicode case tables, whatever the user's locale. Without them, ASCII's.
std::locale unicode_locale() {
  try {
    return std::locale{"C.UTF-8"};
  } catch (const std::runtime_error&) {
    return std::locale::classic();
  }
}

char32_t fold_letter(char32_t letter) {
  static const std::locale locale = unicode_locale();
  static const auto& letters = std::use_facet<std::ctype<wchar_t>>(locale);
  // The way through upper case unites letters that share a capital, such as the two small sigmas.
  return static_cast<char32_t>(letters.tolower(letters.toupper(static_cast<wchar_t>(letter))));
}

}  // namespace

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
  folded.reserve(text.size());
  while (!text.empty()) {
    const char byte = text.front();
    const auto letter = is_ascii(byte) ? std::nullopt : first_code_point(text);
    if (letter) {
      append_utf8(folded, fold_letter(letter->value));
    } else {
      folded += byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    }
    text.remove_prefix(letter ? letter->bytes : 1);
  }
  return folded;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string quoted = "'";
  while (!text.empty() && quoted.size() <= longest) {
    const auto letter = first_code_point(text);
    const bool printable = letter && letter->value >= ' ' && letter->value != 0x7F;
    const auto byte = static_cast<unsigned char>(text.front());
    if (printable) {
      quoted += text.substr(0, letter->bytes);
    } else if (byte == '\t') {
      quoted += "\\t";
    } else {
      quoted += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
    text.remove_prefix(printable ? letter->bytes : 1);
  }
  return quoted + (text.empty() ? "'" : "...'");
}

std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace clrt::tool
