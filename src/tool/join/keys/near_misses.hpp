#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clrt/runtime/queue.hpp"
#include "tool/join/keys/columns.hpp"

namespace clrt::tool {

/// If some of the unmatched left rows `strays` would match under looser rules, a warning with an
/// example and the flags that would do it.
std::optional<std::string> find_near_misses(Queue& queue, const KeyedTable& left,
                                            const KeyedTable& right, const KeyRules& rules,
                                            const std::vector<RowId>& strays);

}  // namespace clrt::tool
