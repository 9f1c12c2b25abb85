#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/csv/table.hpp"
#include "tool/join/key_rules.hpp"

namespace clrt::tool {

/// One side of a join.
struct KeyedTable {
  CsvTable table;
  std::vector<std::size_t> key_columns;
};

/// Spells each row's key as one string, so that two keys are equal exactly if their strings are.
class KeyReader {
 public:
  KeyReader(const KeyedTable& side, KeyRules rules);

  /// Nothing if any of the key's cells is null. The view lasts until the next call.
  std::optional<std::string_view> key(std::size_t row);

  /// The same for a single cell.
  std::optional<std::string_view> spell(std::string_view cell);

 private:
  bool is_null(std::string_view cell) const;

  const KeyedTable& side_;
  KeyRules rules_;
  std::string cell_;
  std::string key_;
};

}  // namespace clrt::tool
