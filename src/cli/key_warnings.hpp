// Keys that probably do not compare as the user expects.
#pragma once

#include <vector>

#include "cli/key_reader.hpp"
#include "clrt/columns/column.hpp"

namespace clrt::cli {

/// Warns if some of the unmatched left rows `strays` would match under looser rules, with an
/// example and the flags that would do it.
void warn_of_near_misses(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules,
                         const std::vector<RowId>& strays);

/// Under --key-type number, warns of the first key that is not a number.
void warn_of_text_among_numbers(const KeyedTable& side, const KeyRules& rules);

}  // namespace clrt::cli
