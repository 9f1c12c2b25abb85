#pragma once

#include <cstdint>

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

/// `hits` pairs probe rows with groups. These give the pairs with each row of those groups, in the
/// same order, or their number. Both block.
Matches expand(Queue& queue, const KeyGroups& groups, Matches hits);
std::uint64_t count_expanded(Queue& queue, const KeyGroups& groups, Matches hits);

}  // namespace clrt::detail
