#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tool/files/text_file.hpp"

namespace clrt::tool {

struct CsvDialect {
  char delimiter = ',';
  /// Spaces after a delimiter belong to it, as in "a, b, c".
  bool padded = false;
};

struct TextPosition {
  std::size_t offset = 0;
  std::size_t line = 1;
};

/// How many lines of some kind there are, and where the first is.
struct LineTally {
  std::size_t count = 0;
  std::size_t first_line = 0;

  void add(std::size_t line) {
    if (count++ == 0) first_line = line;
  }
};

/// A field as it stands in the file, less the quotes around it.
struct CsvField {
  std::string_view raw;
  std::size_t doubled_quotes = 0;

  std::size_t value_size() const { return raw.size() - doubled_quotes; }
  void append_value_to(std::string& text) const;
  std::string value() const;
};

struct CsvRecord {
  std::vector<CsvField> fields;
  TextPosition start;
  bool follows_blank_row = false;
  /// The delimiters after which a padded dialect dropped spaces.
  std::size_t padded_delimiters = 0;
};

/// Splits text into records as RFC 4180 does. It also takes any line end and any delimiter, keeps a
/// quote in the middle of a bare field, and skips rows of nothing but spaces and delimiters.
class CsvScanner {
 public:
  /// `file` must outlive the scanner and its records.
  CsvScanner(const TextFile& file, CsvDialect dialect, TextPosition start = {});

  /// False at the end of the text. Throws FileError for a quote that is left open.
  bool next(CsvRecord& record);

  /// The rows skipped so far, and those of them that have a delimiter.
  const LineTally& blank_rows() const { return blank_rows_; }
  const LineTally& delimiter_rows() const { return delimiter_rows_; }

 private:
  bool skip_blank_rows();
  bool skip_spaces();
  void skip_line_end();
  bool at(char byte) const { return offset_ < text_.size() && text_[offset_] == byte; }
  bool ends_field(std::size_t offset) const;
  CsvField bare_field();
  CsvField quoted_field();

  const std::string& name_;
  std::string_view text_;
  CsvDialect dialect_;
  std::size_t offset_;
  std::size_t line_;
  LineTally blank_rows_;
  LineTally delimiter_rows_;
};

}  // namespace clrt::tool
