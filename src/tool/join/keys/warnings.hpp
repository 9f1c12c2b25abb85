#pragma once

#include <vector>

#include "clrt/runtime/queue.hpp"
#include "tool/join/keys/columns.hpp"

namespace clrt::tool {

/// Warns of keys that probably do not compare as the user expects: text among numbers, words for a
/// missing value that match, near misses, and no match at all. `matched` has a flag for each left
/// row.
void warn_of_keys(Queue& queue, const KeyedTable& left, const KeyedTable& right,
                  const KeyRules& rules, const KeyColumns& left_keys,
                  const std::vector<bool>& matched);

}  // namespace clrt::tool
