#include "tool/csv/table.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include "tool/files/file_error.hpp"
#include "tool/files/progress.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

std::string list_of(const std::vector<std::string>& names) {
  constexpr std::size_t most_shown = 100;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), most_shown); ++i) {
    list += (i == 0 ? "" : ", ") + quote(names[i]);
  }
  if (names.size() > most_shown) {
    list += " and " + std::to_string(names.size() - most_shown) + " more";
  }
  return list;
}

template <class Predicate>
std::vector<std::size_t> indices_where(const std::vector<std::string>& names, Predicate matches) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (matches(names[i])) indices.push_back(i);
  }
  return indices;
}

bool is_empty_from(const CsvRecord& record, std::size_t first) {
  return std::all_of(record.fields.begin() + static_cast<std::ptrdiff_t>(first),
                     record.fields.end(),
                     [](const CsvField& field) { return trim(field.raw).empty(); });
}

/// Files put end to end keep their byte-order marks.
bool repeats_name(const CsvRecord& record, std::string_view name) {
  const auto is_name = [&](const CsvField& field) {
    return field.raw.ends_with(name) &&
           (field.raw.size() == name.size() || field.raw == std::string{"\uFEFF"}.append(name));
  };
  return std::any_of(record.fields.begin(), record.fields.end(), is_name) &&
         could_be_header(record);
}

}  // namespace

CsvTable::CsvTable(const TextFile& file, const CsvOptions& options)
    : name_(file.name), layout_(detect_layout(file, options)) {
  CsvScanner scanner{file, layout_.dialect, layout_.start};
  CsvRecord record;
  if (!scanner.next(record)) {
    if (options.has_header)
      throw FileError(name_, "is empty, with not even a header; check what wrote it");
    return;
  }

  rows_.reserve_for(file.text.size());
  row_width_ = column_count_ = record.fields.size();
  if (options.has_header) {
    for (const CsvField& field : record.fields) column_names_.emplace_back(trim(field.value()));
  } else {
    add_row(record);
  }
  // A mistyped name should fail now, and not after a long read.
  std::string key_name;
  for (const std::string& name : options.required_columns) {
    const std::size_t column = find_column(name);
    if (options.has_header) key_name = column_names_[column];
  }

  Progress progress{"Parsing " + name_, file.text.size()};
  while (scanner.next(record)) {
    if (row_count() == 0) allow_for_trailing_delimiters(record);
    add_row(record);
    if (!second_header_line_ && !key_name.empty() && repeats_name(record, key_name)) {
      second_header_line_ = record.start.line;
    }
    progress.update(record.start.offset);
  }
  drop_unused_columns();
  empty_rows_ = row_width_ == 1 ? scanner.blank_rows() : scanner.delimiter_rows();
}

/// Either the header or the rows may end in delimiters that the other lacks. But then all rows must
/// do so alike: in a single row, an empty last field may have been pushed out by a stray delimiter.
void CsvTable::allow_for_trailing_delimiters(const CsvRecord& first_row) {
  const std::size_t width = first_row.fields.size();
  const std::size_t shared = std::min(width, column_count_);
  const auto is_unnamed = [](const std::string& name) { return name.empty(); };
  if (width == column_count_ || !is_empty_from(first_row, shared) ||
      !std::ranges::all_of(std::span{column_names_}.subspan(shared), is_unnamed)) {
    return;
  }
  row_width_ = width;
  row_width_line_ = first_row.start.line;
  column_count_ = shared;
  column_names_.resize(shared);
}

FileError CsvTable::ragged_row(const CsvRecord& record) const {
  const bool has_unnamed_value = record.fields.size() == row_width_;
  const std::size_t width = has_unnamed_value ? column_count_ : row_width_;
  const std::size_t line = has_unnamed_value ? layout_.start.line : row_width_line_;
  const bool is_header = !column_names_.empty() && line == layout_.start.line;
  return {name_, record.start.line,
          "the row that starts " + quote(record.fields.front().raw) + " has " +
              count_of(record.fields.size(), "field") + ", but the " +
              (is_header ? "header" : "first row") + " on line " + std::to_string(line) + " has " +
              std::to_string(width) + "; put values that hold " +
              quote({&layout_.dialect.delimiter, 1}) +
              " in quotes, and complete or delete other lines"};
}

void CsvTable::add_row(const CsvRecord& record) {
  if (record.fields.size() != row_width_ || !is_empty_from(record, column_count_)) {
    throw ragged_row(record);
  }
  const std::size_t line = record.start.line;
  if (anchors_.empty() || line - anchors_.back().line != row_count() - anchors_.back().row) {
    anchors_.push_back({row_count(), line});
  }
  rows_.push_back(record.fields);
}

/// A delimiter at the end of every line leaves a last column with no name and no values.
void CsvTable::drop_unused_columns() {
  if (column_names_.empty()) return;
  std::size_t used = column_count_;
  while (used > 1 && column_names_[used - 1].empty()) --used;
  for (std::size_t index = 0; index < row_count() && used < column_count_; ++index) {
    CellCursor cells = row(index);
    for (std::size_t column = 0; column < column_count_; ++column) {
      if (!cells.next().empty()) used = std::max(used, column + 1);
    }
  }
  column_count_ = used;
  column_names_.resize(used);
}

std::size_t CsvTable::find_column(std::string_view name) const {
  return column_names_.empty() ? find_numbered_column(name) : find_named_column(name);
}

std::size_t CsvTable::find_named_column(std::string_view name) const {
  auto found = indices_where(column_names_, [&](const auto& known) { return known == name; });
  if (found.empty()) {
    const std::string wanted = comparable_name(name);
    found = indices_where(column_names_,
                          [&](const auto& known) { return comparable_name(known) == wanted; });
  }
  if (found.empty()) {
    throw FileError(
        name_, layout_.start.line,
        "no column is named " + quote(name) + "; the columns are " + list_of(column_names_) +
            (parse_column_number(name) ? "; to number them from 1, add --no-header" : ""));
  }
  if (found.size() > 1) {
    throw FileError(name_, layout_.start.line,
                    "columns " + std::to_string(found[0] + 1) + " and " +
                        std::to_string(found[1] + 1) + " are both named " + quote(name) +
                        "; rename one");
  }
  return found.front();
}

std::size_t CsvTable::find_numbered_column(std::string_view number) const {
  const auto column = parse_column_number(number);
  // An empty file has no rows to say how wide it is, so any column will do.
  if (column && (*column < column_count_ || row_count() == 0)) return *column;
  throw FileError(name_, "there is no column " + quote(number) + "; the file has " +
                             count_of(column_count_, "column") + ", numbered from 1");
}

std::string_view CsvTable::cell(std::size_t row, std::size_t column) const {
  CellCursor cells = rows_[row];
  for (; column > 0; --column) cells.next();
  return cells.next();
}

std::size_t CsvTable::line_of(std::size_t row) const {
  const auto anchor = std::prev(std::partition_point(
      anchors_.begin(), anchors_.end(), [&](const LineAnchor& each) { return each.row <= row; }));
  return anchor->line + (row - anchor->row);
}

}  // namespace clrt::tool
