#pragma once

#include "cli/options.hpp"

namespace clrt::cli {

/// `clrt join`: the inner join of two CSV files.
void run(const FileJoinOptions& options);

}  // namespace clrt::cli
