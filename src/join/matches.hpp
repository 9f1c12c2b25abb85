#pragma once

#include <cstdint>

#include "clrt/join/lookup_table.hpp"

namespace clrt::detail {

/// Room for a join's result. Throws an OutOfMemory that gives its size and the way out.
Matches allocate_matches(Queue& queue, std::uint64_t pairs);

}  // namespace clrt::detail
