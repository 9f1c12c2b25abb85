#include "tool/join/key_warnings.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "tool/console.hpp"
#include "tool/files/file_error.hpp"
#include "tool/files/progress.hpp"
#include "tool/join/key_dictionary.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

constexpr Loosening loosest{.trim = true, .ignore_case = true, .number = true};

struct Remedy {
  bool Loosening::*setting;
  const char* flag;
  const char* cause;
};

/// --key-type number comes first: it also forgives spaces, for which --trim is the better advice.
constexpr std::array remedies{
    Remedy{&Loosening::number, "--key-type number", "number spelling"},
    Remedy{&Loosening::ignore_case, "--ignore-case", "letter case"},
    Remedy{&Loosening::trim, "--trim", "spaces"},
};

struct NearMiss {
  RowId left_row;
  RowId right_row;
};

/// Pairs each stray with the first right row that it matches under the loosest rules, if any.
std::vector<NearMiss> find_near_misses(const KeyedTable& left, const KeyedTable& right,
                                       const KeyRules& rules, const std::vector<RowId>& strays) {
  KeyReader left_reader{left, {rules.null_tokens, loosest}};
  KeyReader right_reader{right, {rules.null_tokens, loosest}};
  Progress progress{"Checking unmatched keys", strays.size() + right.table.row_count()};
  std::size_t done = 0;

  KeyDictionary wanted{strays.size()};
  std::vector<std::pair<RowId, KeyDictionary::Id>> seekers;
  seekers.reserve(strays.size());
  for (const RowId row : strays) {
    if (const auto key = left_reader.key(row)) seekers.emplace_back(row, wanted.insert(*key));
    progress.update(++done);
  }

  std::vector<RowId> first_right_row(wanted.size(), no_row);
  for (RowId row = 0; row < right.table.row_count(); ++row) {
    const auto key = right_reader.key(row);
    const auto id = key ? wanted.find(*key) : std::nullopt;
    if (id && first_right_row[*id] == no_row) first_right_row[*id] = row;
    progress.update(++done);
  }

  std::vector<NearMiss> misses;
  for (const auto& [row, id] : seekers) {
    if (first_right_row[id] != no_row) misses.push_back({row, first_right_row[id]});
  }
  return misses;
}

/// The least loosening, beyond the user's own, that mends all of the misses.
Loosening least_loosening(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules,
                          const std::vector<NearMiss>& misses) {
  const auto mends_all = [&](const Loosening& loosening) {
    KeyReader left_reader{left, {rules.null_tokens, loosening}};
    KeyReader right_reader{right, {rules.null_tokens, loosening}};
    return std::all_of(misses.begin(), misses.end(), [&](const NearMiss& miss) {
      return left_reader.key(miss.left_row) == right_reader.key(miss.right_row);
    });
  };
  Loosening least = loosest;
  for (const Remedy& remedy : remedies) {
    if (rules.loosening.*remedy.setting) continue;
    Loosening without = least;
    without.*remedy.setting = false;
    if (mends_all(without)) least = without;
  }
  return least;
}

std::string location_of(const KeyedTable& side, std::size_t row) {
  return location(side.table.name(), side.table.line_of(row));
}

std::string describe_key(const KeyedTable& side, std::size_t row) {
  std::string cells;
  for (const std::size_t column : side.key_columns) {
    cells += (cells.empty() ? "" : ",") + quote(side.table.cell(row, column));
  }
  return cells + " at " + location_of(side, row);
}

}  // namespace

void warn_of_near_misses(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules,
                         const std::vector<RowId>& strays) {
  if (strays.empty() || rules.loosening == loosest) return;
  const std::vector<NearMiss> misses = find_near_misses(left, right, rules, strays);
  if (misses.empty()) return;

  const Loosening needed = least_loosening(left, right, rules, misses);
  std::string causes;
  std::string flags;
  for (const Remedy& remedy : remedies) {
    if (needed.*remedy.setting == rules.loosening.*remedy.setting) continue;
    causes.append(causes.empty() ? "" : " or ").append(remedy.cause);
    flags.append(" ").append(remedy.flag);
  }
  warn(count_of(misses.size(), "left row") + " missed a match only through " + causes +
       ", such as " + describe_key(left, misses.front().left_row) + " and " +
       describe_key(right, misses.front().right_row) + "; to match them, add" + flags);
}

void warn_of_text_among_numbers(const KeyedTable& side, const KeyRules& rules) {
  if (!rules.loosening.number) return;
  KeyReader reader{side, {rules.null_tokens, {.trim = true}}};
  for (std::size_t row = 0; row < side.table.row_count(); ++row) {
    for (const std::size_t column : side.key_columns) {
      const auto cell = reader.spell(side.table.cell(row, column));
      if (!cell || canonical_number(*cell)) continue;
      return warn(location_of(side, row) + ": the key " + quote(*cell) +
                  " is not a number; such keys are compared as text");
    }
  }
}

}  // namespace clrt::tool
