#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace clrt::tool {

/// A whole file as UTF-8, with no byte-order mark.
struct TextFile {
  std::string name;  ///< What messages call it.
  std::string text;
  /// The first line with bytes that are not UTF-8. They are kept: their encoding cannot be known.
  std::optional<std::size_t> malformed_line;
};

/// Reads and decodes a file, or standard input for "-". Throws FileError.
TextFile read_text_file(const std::string& path);

/// Decodes UTF-8 or UTF-16. Throws FileError for broken UTF-16 and for well-known binary formats.
TextFile decode_text(std::string name, std::string bytes);

/// LF, CRLF and CR each count once.
std::size_t count_line_ends(std::string_view text);

}  // namespace clrt::tool
