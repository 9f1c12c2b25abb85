// A sort's keys as unsigned integers, which the radix sort of `primitives` can order.
#pragma once

#include <optional>

#include "query/run/execution.hpp"

namespace clrt::detail {

/// The first `keep` rows in order. Nothing if a key is a string without a dictionary, or if not all
/// rows are kept and their keys take more than 64 bits. Blocks for a range that is not known yet.
std::optional<View<const RowId>> order_by_codes(Execution& execution, const Relation& rows,
                                                const Plan& plan, std::size_t keep);

}  // namespace clrt::detail
