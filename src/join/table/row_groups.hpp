#pragma once

#include "clrt/join/lookup_table.hpp"
#include "primitives/key_range.hpp"

namespace clrt::detail {

struct GroupedKeys {
  RawView distinct;  ///< The key of each group.
  KeyGroups groups;
};

/// Groups the rows of a column that is not empty. Sorting does it in linear time under any skew,
/// and leaves each group's rows ascending. Blocks.
GroupedKeys group_keys(Queue& queue, const RawView& keys, const KeyRange& range);

}  // namespace clrt::detail
