#include "tool/join/keys/warnings.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "tool/console.hpp"
#include "tool/join/keys/near_misses.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

void warn_of_text_among_numbers(const KeyedTable& side, const KeyRules& rules) {
  if (!rules.loosening.number) return;
  KeySpeller speller{{rules.null_tokens, {.trim = true, .normalize = rules.loosening.normalize}}};
  for (std::size_t row = 0; row < side.table.row_count(); ++row) {
    for (const std::size_t column : side.key_columns) {
      const auto cell = speller.spell(side.table.cell(row, column));
      if (!cell || canonical_number(*cell)) continue;
      return warn(side.location_of(row) + ": the key " + quote(*cell) +
                  " is not a number; such keys are compared as text");
    }
  }
}

/// What R, pandas, databases, spreadsheets and people write for a missing value. Case counts: NAN
/// and NAT are airports.
bool stands_for_missing(std::string_view cell) {
  static constexpr auto words =
      std::to_array<std::string_view>({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT",
                                       "NULL", "null", "(null)", "None", "\\N", "-", ".", "?"});
  return std::ranges::find(words, trim(cell)) != words.end();
}

void warn_of_missing_values(const KeyedTable& left, const KeyColumns& keys,
                            const std::vector<bool>& matched) {
  struct Use {
    std::size_t first_row;
    std::size_t count = 0;
  };
  std::map<std::string_view, Use> uses;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (!keys[key].is_text()) continue;
    for (std::size_t row = 0; row < matched.size(); ++row) {
      if (!matched[row]) continue;
      const std::string_view cell = left.table.cell(row, left.key_columns[key]);
      if (stands_for_missing(cell)) ++uses.try_emplace(cell, Use{row}).first->second.count;
    }
  }
  for (const auto& [word, use] : uses) {
    warn(left.location_of(use.first_row) + ": " + quote(word) + " matches as a key, " +
         count_of(use.count, "time") + " in this file; if it means a missing value, add " +
         (trim(word).empty() ? "--trim" : "--null " + quote(word)));
  }
}

/// The unmatched left rows that may be near misses. An integer that is absent among integers is
/// absent under any rules.
std::vector<RowId> find_strays(const KeyedTable& left, const KeyRules& rules,
                               const KeyColumns& keys, const std::vector<bool>& matched) {
  std::vector<RowId> strays;
  KeySpeller speller{rules};
  for (RowId row = 0; row < matched.size(); ++row) {
    const auto holds_text = [&](const KeyColumn& key) { return key.is_text() || key.is_null(row); };
    if (matched[row] || std::ranges::none_of(keys, holds_text)) continue;
    if (left.has_key(row, speller)) strays.push_back(row);
  }
  return strays;
}

std::string show_first_key(const KeyedTable& side, const KeyRules& rules) {
  KeySpeller speller{rules};
  for (std::size_t row = 0; row < side.table.row_count(); ++row) {
    if (side.has_key(row, speller)) return side.describe_key(row);
  }
  return "only nulls in " + side.table.name();
}

}  // namespace

void warn_of_keys(Queue& queue, const KeyedTable& left, const KeyedTable& right,
                  const KeyRules& rules, const KeyColumns& left_keys,
                  const std::vector<bool>& matched) {
  warn_of_text_among_numbers(left, rules);
  warn_of_text_among_numbers(right, rules);
  if (left.table.row_count() == 0 || right.table.row_count() == 0) return;

  warn_of_missing_values(left, left_keys, matched);
  const std::vector<RowId> strays = find_strays(left, rules, left_keys, matched);
  if (const auto misses = find_near_misses(queue, left, right, rules, strays)) {
    warn(*misses);
  } else if (std::find(matched.begin(), matched.end(), true) == matched.end()) {
    warn("no key matches; compare " + show_first_key(left, rules) + " with " +
         show_first_key(right, rules) + ", and check the key columns and how they are written");
  }
}

}  // namespace clrt::tool
