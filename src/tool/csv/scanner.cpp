#include "tool/csv/scanner.hpp"

#include "tool/files/file_error.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {

void CsvField::append_value_to(std::string& text) const {
  std::string_view rest = raw;
  for (std::size_t i = 0; i < doubled_quotes; ++i) {
    const std::size_t through_quote = rest.find('"') + 1;
    text += rest.substr(0, through_quote);
    rest.remove_prefix(through_quote + 1);
  }
  text += rest;
}

std::string CsvField::value() const {
  std::string text;
  append_value_to(text);
  return text;
}

CsvScanner::CsvScanner(const TextFile& file, CsvDialect dialect, TextPosition start)
    : name_(file.name),
      text_(file.text),
      dialect_(dialect),
      offset_(start.offset),
      line_(start.line) {}

bool CsvScanner::next(CsvRecord& record) {
  record.follows_blank_row = skip_blank_rows();
  if (offset_ == text_.size()) return false;

  record.start = {offset_, line_};
  record.padded_delimiters = 0;
  record.fields.clear();
  while (true) {
    record.fields.push_back(at('"') ? quoted_field() : bare_field());
    if (!at(dialect_.delimiter)) break;
    ++offset_;
    if (dialect_.padded && skip_spaces()) ++record.padded_delimiters;
  }
  skip_line_end();
  return true;
}

bool CsvScanner::skip_blank_rows() {
  const std::size_t start = offset_;
  while (offset_ < text_.size()) {
    const std::size_t row = offset_;
    while (at(' ') || at('\t') || at(dialect_.delimiter)) ++offset_;
    if (!ends_field(offset_)) {
      offset_ = row;
      break;
    }
    blank_rows_.add(line_);
    if (text_.substr(row, offset_ - row).find(dialect_.delimiter) != std::string_view::npos) {
      delimiter_rows_.add(line_);
    }
    skip_line_end();
  }
  return offset_ != start;
}

bool CsvScanner::skip_spaces() {
  const std::size_t start = offset_;
  while (at(' ') && !ends_field(offset_)) ++offset_;
  return offset_ != start;
}

void CsvScanner::skip_line_end() {
  if (at('\r')) ++offset_;
  if (at('\n')) ++offset_;
  ++line_;
}

bool CsvScanner::ends_field(std::size_t offset) const {
  return offset == text_.size() || text_[offset] == dialect_.delimiter ||
         is_line_end(text_[offset]);
}

CsvField CsvScanner::bare_field() {
  std::size_t end = offset_;
  while (!ends_field(end)) ++end;
  const CsvField field{text_.substr(offset_, end - offset_)};
  offset_ = end;
  return field;
}

CsvField CsvScanner::quoted_field() {
  const std::size_t first_line = line_;
  const std::size_t start = ++offset_;
  CsvField field;
  while (true) {
    const std::size_t quote = text_.find('"', offset_);
    if (quote == std::string_view::npos) {
      throw FileError(
          name_, first_line,
          "a quote opens here and is never closed; close it, or check that the file is whole");
    }
    offset_ = quote + 1;
    if (!at('"')) break;
    ++offset_;
    ++field.doubled_quotes;
  }
  field.raw = text_.substr(start, offset_ - 1 - start);
  line_ += count_line_ends(field.raw);

  skip_spaces();
  if (ends_field(offset_)) return field;
  if (line_ == first_line) {
    throw FileError(name_, first_line,
                    "text follows a closing quote; write a quote inside a quoted field as \"\"");
  }
  throw FileError(name_, first_line,
                  "a quote opens here and is not closed: the next one, on line " +
                      std::to_string(line_) + ", does not end a field; close it, or remove it");
}

}  // namespace clrt::tool
