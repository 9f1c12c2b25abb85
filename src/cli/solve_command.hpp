#pragma once

#include "cli/options.hpp"

namespace clrt::cli {

/// `clrt solve`. Throws if it does not converge, after writing the history but not x.
void run(const SystemOptions& options);

}  // namespace clrt::cli
