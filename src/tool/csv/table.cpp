#include "tool/csv/table.hpp"

#include <algorithm>
#include <iterator>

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

}  // namespace

CsvTable::CsvTable(const TextFile& file, const CsvOptions& options)
    : name_(file.name), layout_(detect_layout(file, options)) {
  CsvScanner scanner{file, layout_.dialect, layout_.start};
  CsvRecord record;
  if (!scanner.next(record)) {
    if (options.has_header) throw FileError(name_, "is empty, with not even a header");
    return;
  }

  rows_.reserve_for(file.text.size());
  column_count_ = record.fields.size();
  if (options.has_header) {
    for (const CsvField& field : record.fields) column_names_.emplace_back(trim(field.value()));
  } else {
    add_row(record);
  }
  // A mistyped name should fail now, and not after a long read.
  for (const std::string& column : options.required_columns) find_column(column);

  Progress progress{"Parsing " + name_, file.text.size()};
  while (scanner.next(record)) {
    add_row(record);
    progress.update(record.start.offset);
  }
  drop_unused_columns();
}

void CsvTable::add_row(const CsvRecord& record) {
  const std::size_t line = record.start.line;
  if (record.fields.size() != column_count_) {
    throw FileError(name_, line,
                    "the row that starts " + quote(record.fields.front().raw) + " has " +
                        count_of(record.fields.size(), "field") + ", but the " +
                        (column_names_.empty() ? "first row" : "header") + " on line " +
                        std::to_string(layout_.start.line) + " has " +
                        std::to_string(column_count_) + " (the delimiter is " +
                        quote({&layout_.dialect.delimiter, 1}) + ")");
  }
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
        "no column is named " + quote(name) + "; the columns are " + list_of(column_names_));
  }
  if (found.size() > 1) {
    throw FileError(name_, layout_.start.line,
                    "columns " + std::to_string(found[0] + 1) + " and " +
                        std::to_string(found[1] + 1) + " are both named " + quote(name));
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
