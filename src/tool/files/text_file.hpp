#pragma once

#include <cstddef>
#include <optional>
#include <string>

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

/// Unpacks gzip, and decodes. Throws FileError if either fails, and for well-known binary formats.
TextFile decode_text(const std::string& name, std::string bytes);

}  // namespace clrt::tool
