#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/csv/layout.hpp"
#include "tool/csv/packed_rows.hpp"
#include "tool/files/file_error.hpp"
#include "tool/files/text_file.hpp"

namespace clrt::tool {

/// A CSV file in memory. Every cell is text, and every row has every column.
class CsvTable {
 public:
  /// Does not refer to `file` afterwards. Throws FileError for a ragged row, an open quote or a
  /// required column that is missing.
  CsvTable(const TextFile& file, const CsvOptions& options);

  const std::string& name() const { return name_; }
  const CsvLayout& layout() const { return layout_; }

  /// The header's names, trimmed. Empty if there is no header.
  const std::vector<std::string>& column_names() const { return column_names_; }
  std::size_t column_count() const { return column_count_; }
  /// The index of a column, given its name or, if there is no header, its number from 1. An exact
  /// name wins over one in another case. Throws FileError if there is none, or more than one.
  std::size_t find_column(std::string_view name) const;

  std::size_t row_count() const { return rows_.size(); }
  CellCursor row(std::size_t index) const { return rows_[index]; }
  std::string_view cell(std::size_t row, std::size_t column) const;
  /// The line of the file on which a row starts.
  std::size_t line_of(std::size_t row) const;

  /// Rows with no values, which are skipped. Only in a table of one column is a blank line a row.
  const LineTally& empty_rows() const { return empty_rows_; }
  /// The first row that seems to be a header too, as under a title or in files put end to end.
  std::optional<std::size_t> second_header_line() const { return second_header_line_; }

 private:
  /// Rows from `row` on stand on consecutive lines, until the next anchor.
  struct LineAnchor {
    std::size_t row;
    std::size_t line;
  };

  void allow_for_trailing_delimiters(const CsvRecord& first_row);
  void add_row(const CsvRecord& record);
  FileError ragged_row(const CsvRecord& record) const;
  void drop_unused_columns();
  std::size_t find_named_column(std::string_view name) const;
  std::size_t find_numbered_column(std::string_view number) const;

  std::string name_;
  CsvLayout layout_;
  std::vector<std::string> column_names_;
  std::size_t column_count_ = 0;
  /// The fields of each row in the file. Any beyond `column_count_` are empty.
  std::size_t row_width_ = 0;
  std::size_t row_width_line_ = layout_.start.line;
  PackedRows rows_;
  std::vector<LineAnchor> anchors_;
  LineTally empty_rows_;
  std::optional<std::size_t> second_header_line_;
};

}  // namespace clrt::tool
