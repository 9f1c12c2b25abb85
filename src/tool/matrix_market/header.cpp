#include "tool/matrix_market/header.hpp"

#include <algorithm>
#include <initializer_list>
#include <limits>

#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

constexpr std::string_view banner_mark = "matrixmarket";

/// What follows the banner's mark, in lower case. Comments and blank lines may stand above it.
std::string find_banner(WordScanner& scanner) {
  while (const auto line = scanner.next_line()) {
    const std::string text = fold_case(trim(*line));
    const std::size_t start = text.find_first_not_of("% ");
    if (start == std::string::npos) continue;
    if (text.compare(start, banner_mark.size(), banner_mark) == 0) {
      return text.substr(start + banner_mark.size());
    }
    if (!text.starts_with('%')) {
      throw scanner.error(
          "expected a Matrix Market banner such as '%%MatrixMarket matrix coordinate real "
          "general', but found " +
          quote(*line));
    }
  }
  throw FileError(scanner.name(),
                  "is empty, with not even a Matrix Market banner; check what wrote it");
}

void require_one_of(const WordScanner& scanner, std::string_view word,
                    std::initializer_list<std::string_view> choices) {
  if (std::find(choices.begin(), choices.end(), word) != choices.end()) return;
  std::string list;
  for (const std::string_view choice : choices)
    list += (list.empty() ? "" : " or ") + quote(choice);
  throw scanner.error("the banner has " + quote(word) + " in place of " + list);
}

MatrixHeader read_banner(WordScanner& scanner) {
  const std::string banner = find_banner(scanner);
  const WordList words = scanner.split(banner);
  if (words.size() != 4)
    throw scanner.unexpected_words("four words such as 'matrix coordinate real general'");
  const std::string_view format = words[1];
  const std::string_view field = words[2];
  const std::string_view symmetry = words[3];

  if (field == "complex")
    throw scanner.error(
        "the matrix is complex; only real ones are supported, so use another solver");
  if (symmetry == "skew-symmetric") {
    throw scanner.error(
        "the matrix is skew-symmetric, so x . A x is 0 for every x, on which both conjugate "
        "gradients and BiCGStab break down");
  }
  require_one_of(scanner, words[0], {"matrix"});
  require_one_of(scanner, format, {"coordinate", "array"});
  require_one_of(scanner, field, {"real", "double", "integer", "unsigned-integer", "pattern"});
  require_one_of(scanner, symmetry, {"general", "symmetric", "hermitian"});
  if (format == "array" && field == "pattern")
    throw scanner.error("an array cannot be a pattern; make the banner say 'real' or 'coordinate'");

  // For real values, hermitian and symmetric are the same.
  return {.is_array = format == "array",
          .is_pattern = field == "pattern",
          .is_symmetric = symmetry != "general"};
}

template <class Count>
Count parse_count(const WordScanner& scanner, std::string_view word, const std::string& things,
                  std::uint64_t least) {
  constexpr std::uint64_t most = std::numeric_limits<Count>::max();
  const auto count = parse_whole_number(word);
  if (!count || *count < least || *count > most) {
    throw scanner.error("the number of " + things + " must be from " + std::to_string(least) +
                        " to " + std::to_string(most) + ", not " + quote(word));
  }
  return static_cast<Count>(*count);
}

std::uint64_t array_entries(const MatrixHeader& header) {
  const std::uint64_t rows = header.rows;
  return header.is_symmetric ? rows * (rows + 1) / 2 : rows * header.columns;
}

void read_sizes(WordScanner& scanner, MatrixHeader& header) {
  const WordList words = scanner.next_words();
  if (words.empty())
    throw scanner.error("the file is truncated: it ends before the size line; copy it again");
  if (words.size() != (header.is_array ? 2 : 3)) {
    throw scanner.unexpected_words(header.is_array ? "the size line, 'rows columns'"
                                                   : "the size line, 'rows columns entries'");
  }
  header.size_line = scanner.line();
  header.rows = parse_count<std::int32_t>(scanner, words[0], "rows", 1);
  header.columns = parse_count<std::int32_t>(scanner, words[1], "columns", 1);
  if (header.is_symmetric && header.rows != header.columns) {
    throw scanner.error("the banner says symmetric, but the matrix is not square: it is " +
                        header.shape());
  }

  const std::uint64_t entries = header.is_array
                                    ? array_entries(header)
                                    : parse_count<std::uint64_t>(scanner, words[2], "entries", 0);
  // Each word takes a byte, and each but the last a separator.
  if (entries > (scanner.bytes_left() + 1) / (2 * header.words_per_entry())) {
    throw scanner.error(
        "the file is truncated, or this size line is wrong: " + count_of_entries(entries) +
        " cannot fit in the " + count_of(scanner.bytes_left(), "byte") + " after it");
  }
  header.entries = entries;
}

}  // namespace

MatrixHeader read_matrix_header(WordScanner& scanner) {
  MatrixHeader header = read_banner(scanner);
  read_sizes(scanner, header);
  return header;
}

std::string count_of_entries(std::uint64_t count) {
  return std::to_string(count) + (count == 1 ? " entry" : " entries");
}

}  // namespace clrt::tool
