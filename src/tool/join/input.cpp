#include "tool/join/input.hpp"

#include <algorithm>

#include "tool/console.hpp"
#include "tool/files/file_error.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

void warn_of_layout(const KeyedTable& side) {
  const CsvTable& table = side.table;
  const auto warn_at = [&](std::size_t line, const std::string& message) {
    warn(location(table.name(), line) + ": " + message);
  };
  const std::size_t header_line = table.layout().start.line;
  if (const std::size_t rows = table.layout().title_rows; rows > 0) {
    warn_at(header_line,
            "taking this as the header, and skipping " + count_of(rows, "row") + " above it");
  }
  if (const auto line = table.second_header_line()) {
    warn_at(*line, "this looks like a header, but is joined as a row, under the header on line " +
                       std::to_string(header_line) + "; if it is one, delete one of the two");
  }
  if (const LineTally& empty = table.empty_rows(); empty.count > 0) {
    warn_at(empty.first_line,
            "skipping " + count_of(empty.count, "row") + " with no values, from this line on");
  }
  if (table.column_names().empty()) return;
  if (const std::string& name = table.column_names()[side.key_columns[0]];
      parse_column_number(name)) {
    warn_at(header_line, "taking this as the header, and " + quote(name) +
                             " as a name in it; if the file has no header, add --no-header");
  }
}

}  // namespace

bool KeyedTable::has_key(std::size_t row, KeySpeller& speller) const {
  return std::ranges::all_of(key_columns, [&](std::size_t column) {
    return speller.spell(table.cell(row, column)).has_value();
  });
}

std::string KeyedTable::location_of(std::size_t row) const {
  return location(table.name(), table.line_of(row));
}

std::string KeyedTable::describe_key(std::size_t row) const {
  std::string cells;
  for (const std::size_t column : key_columns) {
    cells += (cells.empty() ? "" : ",") + quote(table.cell(row, column));
  }
  return cells + " at " + location_of(row);
}

KeyedTable read_input(const JoinInput& input, const FileJoinOptions& options) {
  const TextFile file = read_text_file(input.path);
  if (file.malformed_line) {
    warn(location(file.name, *file.malformed_line) +
         ": the text is not UTF-8; its bytes are compared and copied as they are, so save both "
         "files in one encoding");
  }
  KeyedTable side{CsvTable{file,
                           {.delimiter = options.delimiter,
                            .has_header = options.has_header,
                            .required_columns = input.key_columns}}};
  if (side.table.row_count() > max_rows) {
    throw FileError(file.name, "has more than " + count_of(max_rows, "row") + "; split it");
  }
  for (const std::string& name : input.key_columns) {
    side.key_columns.push_back(side.table.find_column(name));
  }
  warn_of_layout(side);
  return side;
}

}  // namespace clrt::tool
