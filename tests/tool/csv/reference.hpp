// A CSV encoder and random cells for tests. It shares no code with the tool.
#pragma once

#include <cstddef>
#include <iomanip>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace clrt::test {

using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

struct CsvStyle {
  char delimiter = ',';
  std::string line_end = "\n";
  bool quote_all = false;
};

inline std::string to_csv(const Rows& rows, const CsvStyle& style = {}) {
  const std::string special{style.delimiter, '"', '\r', '\n'};
  std::ostringstream text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i > 0) text << style.delimiter;
      if (style.quote_all || row[i].find_first_of(special) != std::string::npos) {
        text << std::quoted(row[i], '"', '"');
      } else {
        text << row[i];
      }
    }
    text << style.line_end;
  }
  return text.str();
}

template <class T>
T pick(std::mt19937& random, const std::vector<T>& choices) {
  return choices[random() % choices.size()];
}

inline CsvStyle random_style(std::mt19937& random) {
  return {pick<char>(random, {',', ';', '\t', '|'}), pick(random, Row{"\n", "\r\n", "\r"}),
          random() % 2 == 0};
}

/// Short text, rich in the bytes that mean something to CSV.
inline std::string awkward_cell(std::mt19937& random) {
  static const Row pieces{"a", "Z", "7", " ", ",", ";", "\t", "|", "\"", "\n", "\r", "é", {'\0'}};
  std::string cell;
  for (auto length = random() % 5; length > 0; --length) cell += pick(random, pieces);
  return cell;
}

}  // namespace clrt::test
