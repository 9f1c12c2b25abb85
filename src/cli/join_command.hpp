#pragma once

#include "cli/options.hpp"

namespace clrt::cli {

/// `clrt join`: the inner join of two CSV files.
void run(const JoinOptions& options);

}  // namespace clrt::cli
