#include "tool/csv/writer.hpp"

#include <algorithm>

#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

bool needs_quotes(std::string_view cell) {
  return std::any_of(cell.begin(), cell.end(), [](char byte) {
    return byte == ',' || byte == '"' || byte == '\n' || byte == '\r';
  });
}

/// A signed number starts like a formula, but is harmless, and should stay a number.
bool looks_like_formula(std::string_view cell) {
  if (cell.starts_with('\t') || cell.starts_with('\r')) return true;
  const std::string_view text = trim(cell);
  return text.substr(0, 1).find_first_of("=+-@") == 0 && !canonical_number(text);
}

}  // namespace

void CsvWriter::write_cell(std::string_view cell) {
  if (cells_in_row_++ > 0) output_.write(",");
  row_has_text_ = row_has_text_ || !cell.empty();
  const std::string_view prefix = escape_formulas_ && looks_like_formula(cell) ? "'" : "";
  if (needs_quotes(cell)) {
    write_quoted(prefix, cell);
  } else {
    if (!prefix.empty()) output_.write(prefix);
    output_.write(cell);
  }
}

void CsvWriter::end_row() {
  // A lone empty cell would otherwise be a blank line, which readers skip.
  if (cells_in_row_ == 1 && !row_has_text_) write_quoted("", "");
  output_.write("\n");
  cells_in_row_ = 0;
  row_has_text_ = false;
}

void CsvWriter::write_quoted(std::string_view prefix, std::string_view cell) {
  output_.write("\"");
  output_.write(prefix);
  for (auto quote = cell.find('"'); quote != std::string_view::npos; quote = cell.find('"')) {
    output_.write(cell.substr(0, quote));
    output_.write("\"\"");
    cell.remove_prefix(quote + 1);
  }
  output_.write(cell);
  output_.write("\"");
}

}  // namespace clrt::tool
