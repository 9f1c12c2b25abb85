#pragma once

#include "tool/options.hpp"

namespace clrt::tool {

/// `clrt devices`: lists all devices, and marks the one that other commands would use.
void run(const DevicesOptions& options);

}  // namespace clrt::tool
