#pragma once

#include "tool/options.hpp"

namespace clrt::tool {

/// `clrt devices`: lists all devices, and marks the one that other commands would use.
/// With --check it also tests them, and throws at the end if any has failed.
void run(const DevicesOptions& options);

}  // namespace clrt::tool
