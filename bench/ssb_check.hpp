#pragma once

#include "ssb_data.hpp"
#include "ssb_queries.hpp"

namespace bench::ssb {

/// Answers `star` with loops on the host, and verifies the rows of `result` and their order.
void check(const Star& star, const Columns& columns, const clrt::query::Table& result);

}  // namespace bench::ssb
