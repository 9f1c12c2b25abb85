#pragma once

#include "cli/options.hpp"

namespace clrt::cli {

/// `clrt devices`: lists all devices, and marks the one that other commands would use.
void run(const DevicesOptions& options);

}  // namespace clrt::cli
