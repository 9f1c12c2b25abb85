// Keys that probably do not compare as the user expects.
#pragma once

#include <vector>

#include "clrt/columns/column.hpp"
#include "tool/join/key_reader.hpp"

namespace clrt::tool {

/// Warns if some of the unmatched left rows `strays` would match under looser rules, with an
/// example and the flags that would do it.
void warn_of_near_misses(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules,
                         const std::vector<RowId>& strays);

/// Under --key-type number, warns of the first key that is not a number.
void warn_of_text_among_numbers(const KeyedTable& side, const KeyRules& rules);

}  // namespace clrt::tool
