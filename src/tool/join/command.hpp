#pragma once

#include "tool/options.hpp"

namespace clrt::tool {

/// `clrt join`: the join of two CSV files.
void run(const FileJoinOptions& options);

}  // namespace clrt::tool
