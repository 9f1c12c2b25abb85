#include "tool/matrix_market/entries.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tool/files/progress.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

constexpr auto position = [](const MatrixEntry& entry) {
  return std::pair{entry.row, entry.column};
};
constexpr auto comes_before = [](const MatrixEntry& left, const MatrixEntry& right) {
  return position(left) < position(right);
};

std::uint32_t parse_index(const WordScanner& scanner, std::string_view word, const char* axis,
                          std::uint32_t size) {
  const auto index = parse_whole_number(word);
  if (index && *index >= 1 && *index <= size) return static_cast<std::uint32_t>(*index - 1);
  throw scanner.error(std::string{"the "} + axis + ' ' + quote(word) +
                      " is not in the range 1 to " + std::to_string(size) +
                      (index == 0U ? "; Matrix Market counts from 1, not from 0"
                                   : "; correct it, or the size line"));
}

double parse_value(const WordScanner& scanner, std::string_view word) {
  const auto value = parse_real(word);
  if (value && std::isfinite(*value)) return *value;
  const std::string subject = "the value " + quote(word);
  if (value) throw scanner.error(subject + " is too large for double precision; scale the system");
  const bool has_comma = word.find(',') != std::string_view::npos;
  throw scanner.error(
      subject + " is not a finite number" +
      (has_comma ? "; write it with a decimal point and no commas" : "; check what computed it"));
}

/// The words of the entry that follows `done` others.
WordList next_entry(WordScanner& scanner, const MatrixHeader& header, std::size_t done) {
  const WordList words = scanner.next_words();
  if (words.size() == header.words_per_entry()) return words;
  if (words.size() < header.words_per_entry() && scanner.bytes_left() == 0) {
    throw scanner.error("the file is truncated: it ends after " + std::to_string(done) + " of " +
                        count_of_entries(header.entries) +
                        "; copy it again, or correct the size line");
  }
  if (header.is_array) throw scanner.unexpected_words("one value");
  throw scanner.unexpected_words(header.is_pattern ? "'row column'" : "'row column value'");
}

std::vector<MatrixEntry> read_in_file_order(WordScanner& scanner, const MatrixHeader& header) {
  std::vector<MatrixEntry> entries;
  // An array may well be nearly all zeros.
  if (!header.is_array) entries.reserve(header.entries);
  Progress progress{"Parsing " + scanner.name(), header.entries};

  MatrixEntry entry;
  for (std::size_t done = 0; done < header.entries; ++done) {
    const WordList words = next_entry(scanner, header, done);
    if (!header.is_array) {
      entry.row = parse_index(scanner, words[0], "row", header.rows);
      entry.column = parse_index(scanner, words[1], "column", header.columns);
    } else if (done > 0 && ++entry.row == header.rows) {
      ++entry.column;
      entry.row = header.is_symmetric ? entry.column : 0;
    }
    entry.value = header.is_pattern ? 1 : parse_value(scanner, words.back());
    entry.line = scanner.line();
    if (entry.value != 0) entries.push_back(entry);
    progress.update(done);
  }
  return entries;
}

void require_end(WordScanner& scanner, const MatrixHeader& header) {
  if (scanner.next_words().empty()) return;
  throw scanner.error("the file goes on after the " + count_of_entries(header.entries) +
                      " that line " + std::to_string(header.size_line) + " declares" +
                      (header.is_array && header.is_symmetric
                           ? "; a symmetric array holds one triangle"
                           : "; correct that line"));
}

/// Each sum is taken in the file's order, and keeps the line of its first term.
void sort_and_sum(const std::string& name, std::vector<MatrixEntry>& entries) {
  std::stable_sort(entries.begin(), entries.end(), comes_before);
  std::size_t kept = 0;
  for (const MatrixEntry& entry : entries) {
    if (kept == 0 || position(entries[kept - 1]) != position(entry)) {
      entries[kept++] = entry;
      continue;
    }
    double& sum = entries[kept - 1].value;
    sum += entry.value;
    if (std::isinf(sum)) {
      throw FileError(name, entry.line,
                      "the entries at " + entry.place() +
                          " sum to more than double precision holds; scale the system");
    }
  }
  entries.resize(kept);
  std::erase_if(entries, [](const MatrixEntry& entry) { return entry.value == 0; });
}

}  // namespace

std::string MatrixEntry::place() const {
  return '(' + std::to_string(row + 1) + ", " + std::to_string(column + 1) + ')';
}

std::vector<MatrixEntry> read_matrix_entries(WordScanner& scanner, const MatrixHeader& header) {
  std::vector<MatrixEntry> entries = read_in_file_order(scanner, header);
  require_end(scanner, header);
  sort_and_sum(scanner.name(), entries);
  return entries;
}

const MatrixEntry* find_mirror_image(const std::vector<MatrixEntry>& entries,
                                     const MatrixEntry& entry) {
  const MatrixEntry wanted = entry.mirrored();
  const auto found = std::lower_bound(entries.begin(), entries.end(), wanted, comes_before);
  return found != entries.end() && position(*found) == position(wanted) ? &*found : nullptr;
}

}  // namespace clrt::tool
