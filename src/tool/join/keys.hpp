// Turns the keys of two tables into integers that are equal exactly where the keys are.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "clrt/join/host_keys.hpp"
#include "tool/join/key_reader.hpp"

namespace clrt::tool {

/// A key for each row of one table. Rows that cannot match are null.
struct KeyColumn {
  std::variant<std::vector<std::int32_t>, std::vector<std::int64_t>> values;
  /// A bit for each row, or nothing if none is null.
  std::vector<std::uint8_t> validity;

  HostColumn view() const;
};

struct JoinKeys {
  /// Both hold the same type of value.
  KeyColumn left;
  KeyColumn right;
  /// Left rows whose key is not null, and is spelled as no right key is. Only they can be near
  /// misses: an integer that is absent on the right is absent under any rules.
  std::vector<RowId> strays;
  /// How the keys were encoded, for --stats.
  const char* encoding = "";
};

/// If all right keys are plainly written integers, keys stand for themselves; otherwise they get
/// ids from a dictionary. Throws FileError if a table has more rows than a RowId can number.
JoinKeys prepare_keys(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules);

}  // namespace clrt::tool
