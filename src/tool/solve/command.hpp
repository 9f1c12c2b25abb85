#pragma once

#include "tool/options.hpp"

namespace clrt::tool {

/// `clrt solve`. Throws if it does not converge, after writing the history but not x.
void run(const SystemOptions& options);

}  // namespace clrt::tool
