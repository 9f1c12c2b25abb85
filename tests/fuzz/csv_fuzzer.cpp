// The CSV reader, with the decoding of text before it and the parsing of cells after it.
#include <algorithm>
#include <cstdlib>
#include <string>

#include "fuzz/fuzzer.hpp"
#include "tool/csv/reference.hpp"
#include "tool/csv/table.hpp"
#include "tool/files/file_error.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::test {
namespace {

/// Any file stays a valid seed, and a mutation of its length tries other options.
tool::CsvOptions options_for(std::size_t size) {
  tool::CsvOptions options{.has_header = size % 2 == 0};
  if (size % 3 == 0) options.delimiter = ",;\t|"[size / 6 % 4];
  if (size % 5 < 2) options.required_columns = {options.has_header ? "id" : "2"};
  return options;
}

Rows cells_of(const tool::CsvTable& table) {
  Rows rows(table.row_count());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    tool::CellCursor cursor = table.row(row);
    while (rows[row].size() < table.column_count()) rows[row].emplace_back(cursor.next());
  }
  return rows;
}

void check_cell(const std::string& cell) {
  const std::string folded = tool::fold_case(tool::trim(cell));
  require(tool::fold_case(folded) == folded, "folding case twice changes nothing");
  require(tool::normalize(cell).find_first_of("\t\n") == std::string::npos, "spaces are plain");
  require(tool::quote(cell).find_first_of("\n\r\x1B") == std::string::npos, "a quote is one line");

  const auto real = tool::parse_real(cell);
  const auto whole = tool::parse_whole_number(cell);
  if (whole) require(real == static_cast<double>(*whole), "a whole number is also real");
  if (const auto canonical = tool::canonical_number(cell)) {
    require(real == std::strtod(cell.c_str(), nullptr), "a number reads as strtod reads it");
    require(real == std::strtod(canonical->c_str(), nullptr), "its spelling keeps its value");
  }
}

/// Writes the rows with the tests' own encoder, between two columns that are never empty.
void check_round_trip(Rows rows) {
  for (Row& row : rows) {
    row.insert(row.begin(), "first");
    row.emplace_back("last");
  }
  const tool::CsvTable table{{"copy", to_csv(rows)}, {.delimiter = ',', .has_header = false}};
  require(cells_of(table) == rows, "cells that are written read back the same");
}

}  // namespace

void fuzz(std::string_view input) {
  Rows rows;
  try {
    const tool::TextFile file = tool::decode_text("input", std::string{input});
    const tool::CsvTable table{file, options_for(input.size())};
    rows = cells_of(table);
    const std::size_t lines = tool::count_line_ends(file.text) + 1;
    for (std::size_t row = 0, previous = 0; row < rows.size(); previous = table.line_of(row++)) {
      require(previous < table.line_of(row) && table.line_of(row) <= lines, "lines rise");
    }
  } catch (const tool::FileError&) {
    return;
  }
  for (const Row& row : rows) std::ranges::for_each(row, check_cell);
  if (!rows.empty()) check_round_trip(rows);
}

}  // namespace clrt::test
