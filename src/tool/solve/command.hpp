#pragma once

#include "tool/options.hpp"

namespace clrt::tool {

/// `clrt solve`. Throws if x misses the tolerance, after writing the history but not x.
void run(const SystemOptions& options);

}  // namespace clrt::tool
