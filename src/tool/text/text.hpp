// Small operations on UTF-8 text. Bytes that are not UTF-8 pass through all of them unchanged.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace clrt::tool {

constexpr std::string_view no_break_space = "\xC2\xA0";

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }
constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/// The size of the one space or no-break space that `text` starts with, or 0.
constexpr std::size_t leading_space_bytes(std::string_view text) {
  if (!text.empty() && is_space(text.front())) return 1;
  return text.starts_with(no_break_space) ? no_break_space.size() : 0;
}

/// The offset of the first byte that is not well-formed UTF-8, if there is one.
std::optional<std::size_t> find_malformed_utf8(std::string_view text);

/// LF, CRLF and CR each count once.
std::size_t count_line_ends(std::string_view text);

/// Without the white space at either end, no-break spaces included.
std::string_view trim(std::string_view text);

/// One spelling for texts that differ only in letter case. Each letter maps to one letter.
std::string fold_case(std::string_view text);

/// One spelling for texts that look alike: Unicode's NFKC, with straight quotes, hyphens for
/// dashes, one space for each run of white space, and no invisible characters.
std::string normalize(std::string_view text);

/// For a message: in single quotes, with unseen characters spelled out, and cut short if long.
std::string quote(std::string_view text);

/// For a message: "1 row", "2 rows".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace clrt::tool
