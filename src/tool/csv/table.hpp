#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tool/csv/layout.hpp"
#include "tool/csv/packed_rows.hpp"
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

 private:
  /// Rows from `row` on stand on consecutive lines, until the next anchor.
  struct LineAnchor {
    std::size_t row;
    std::size_t line;
  };

  void add_row(const CsvRecord& record);
  void drop_unused_columns();
  std::size_t find_named_column(std::string_view name) const;
  std::size_t find_numbered_column(std::string_view number) const;

  std::string name_;
  CsvLayout layout_;
  std::vector<std::string> column_names_;
  std::size_t column_count_ = 0;
  PackedRows rows_;
  std::vector<LineAnchor> anchors_;
};

}  // namespace clrt::tool
