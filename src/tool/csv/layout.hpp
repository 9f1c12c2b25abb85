#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/csv/scanner.hpp"
#include "tool/files/text_file.hpp"

namespace clrt::tool {

struct CsvOptions {
  /// By default it is detected.
  std::optional<char> delimiter;
  bool has_header = true;
  /// Columns that the caller needs. They tell the header from a title above it.
  std::vector<std::string> required_columns;
};

/// How a table is written, and where in its file it starts.
struct CsvLayout {
  CsvDialect dialect;
  TextPosition start;
  /// Rows with text that stand above the header.
  std::size_t title_rows = 0;
};

/// Decides from the first rows. Throws FileError if two delimiters fit equally well.
CsvLayout detect_layout(const TextFile& file, const CsvOptions& options);

/// False if any field is a number.
bool could_be_header(const CsvRecord& record);

/// Column names are the same if they differ only in letter case and in the spaces around them.
std::string comparable_name(std::string_view name);

}  // namespace clrt::tool
