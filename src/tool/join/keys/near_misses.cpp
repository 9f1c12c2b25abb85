#include "tool/join/keys/near_misses.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>

#include "tool/join/pairs.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

constexpr Loosening loosest{.trim = true, .ignore_case = true, .number = true, .normalize = true};

struct Remedy {
  bool Loosening::*setting;
  const char* flag;
  const char* cause;
};

/// --trim comes last: others forgive some spaces too, but for those it is the better advice.
constexpr std::array remedies{
    Remedy{&Loosening::normalize, "--normalize", "characters that look alike"},
    Remedy{&Loosening::number, "--key-type number", "number spelling"},
    Remedy{&Loosening::ignore_case, "--ignore-case", "letter case"},
    Remedy{&Loosening::trim, "--trim", "spaces"},
};

struct SomeRows {
  const KeyedTable& side;
  std::vector<RowId> rows;
};

/// Those of `some` that match any of `others` under the rules.
SomeRows matching(Queue& queue, const SomeRows& some, const SomeRows& others,
                  const KeyRules& rules) {
  const KeyColumns keys = spell_keys(some.side, some.rows, rules);
  const KeyColumns other_keys = spell_keys(others.side, others.rows, rules);
  std::vector<RowId> rows = rows_with_match(queue, view_of(keys), view_of(other_keys));
  for (RowId& row : rows) row = some.rows[row];
  return {some.side, std::move(rows)};
}

/// The same for a whole table, in slices, so as not to hold all its keys a second time.
SomeRows matching(Queue& queue, const KeyedTable& side, const SomeRows& others,
                  const KeyRules& rules) {
  const std::size_t slice_rows = std::max<std::size_t>(4 * others.rows.size(), 1 << 20);
  SomeRows found{side};
  for (std::size_t first = 0; first < side.table.row_count(); first += slice_rows) {
    SomeRows slice{side, std::vector<RowId>(std::min(slice_rows, side.table.row_count() - first))};
    std::iota(slice.rows.begin(), slice.rows.end(), first);
    std::ranges::copy(matching(queue, slice, others, rules).rows, std::back_inserter(found.rows));
  }
  return found;
}

}  // namespace

std::optional<std::string> find_near_misses(Queue& queue, const KeyedTable& left,
                                            const KeyedTable& right, const KeyRules& rules,
                                            const std::vector<RowId>& strays) {
  if (strays.empty() || rules.loosening == loosest) return std::nullopt;
  KeyRules looser{rules.null_tokens, loosest};
  const SomeRows all_strays{left, strays};
  const SomeRows partners = matching(queue, right, all_strays, looser);
  if (partners.rows.empty()) return std::nullopt;
  const SomeRows misses = matching(queue, all_strays, partners, looser);

  // Of the flags that the user has not given, drop each that all the misses can do without.
  std::string causes;
  std::string flags;
  for (const Remedy& remedy : remedies) {
    if (rules.loosening.*remedy.setting) continue;
    looser.loosening.*remedy.setting = false;
    if (matching(queue, misses, partners, looser).rows.size() == misses.rows.size()) continue;
    looser.loosening.*remedy.setting = true;
    causes.append(causes.empty() ? "" : " or ").append(remedy.cause);
    flags.append(" ").append(remedy.flag);
  }
  const RowId example = misses.rows.front();
  const RowId partner = matching(queue, partners, {left, {example}}, looser).rows.at(0);
  return count_of(misses.rows.size(), "left row") + " missed a match only through " + causes +
         ", such as " + left.describe_key(example) + " and " + right.describe_key(partner) +
         "; to match them, add" + flags;
}

}  // namespace clrt::tool
