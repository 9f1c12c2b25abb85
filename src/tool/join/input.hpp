#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tool/csv/table.hpp"
#include "tool/options.hpp"

namespace clrt::tool {

/// One side of a join.
struct KeyedTable {
  CsvTable table;
  std::vector<std::size_t> key_columns;

  /// False if any of the key's cells is null.
  bool has_key(std::size_t row, KeySpeller& speller) const;
  /// For a message: "a.csv:2".
  std::string location_of(std::size_t row) const;
  /// For a message: "'Oslo','2026' at a.csv:2".
  std::string describe_key(std::size_t row) const;
};

/// Warns of all that it skips, and of signs that the file is not laid out as it seems. Throws
/// FileError, also if the table has more rows than a RowId can number.
KeyedTable read_input(const JoinInput& input, const FileJoinOptions& options);

}  // namespace clrt::tool
