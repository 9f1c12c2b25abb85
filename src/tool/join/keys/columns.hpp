// Turns the keys of two tables into columns for the library.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "clrt/join/host_keys.hpp"
#include "tool/join/input.hpp"
#include "tool/join/keys/spelling.hpp"

namespace clrt::tool {

/// Strings in Arrow's layout.
struct Strings {
  std::vector<std::int64_t> offsets{0};
  std::string bytes;
};

/// Rows that cannot match are null.
struct KeyColumn {
  std::variant<std::vector<std::int32_t>, std::vector<std::int64_t>, Strings> values;
  /// A bit for each row, or nothing if none is null.
  std::vector<std::uint8_t> validity;

  bool is_text() const { return std::holds_alternative<Strings>(values); }
  bool is_null(std::size_t row) const {
    return !validity.empty() && (validity[row / 8] >> row % 8 & 1) == 0;
  }
};

using KeyColumns = std::vector<KeyColumn>;

HostKeys view_of(const KeyColumns& columns);
/// The columns' types, for --stats.
std::string describe_types(const KeyColumns& columns);

struct JoinKeys {
  KeyColumns left;
  KeyColumns right;
};

/// A column whose right keys are all plainly written integers holds integers, and any other text.
JoinKeys prepare_keys(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules);

/// The keys of the listed rows, as text.
KeyColumns spell_keys(const KeyedTable& side, std::span<const RowId> rows, const KeyRules& rules);

}  // namespace clrt::tool
