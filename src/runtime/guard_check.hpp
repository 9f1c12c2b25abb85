#pragma once

#include <string_view>

namespace clrt::detail {

/// Throws InvalidArgument if a kernel in `source` takes CLRT_STEP but never says CLRT_STEP_GUARD,
/// or takes CLRT_FUSED_STEPS but never says CLRT_EACH_STEP. Such a kernel would run past its loop's
/// stop. This reads the text as written, so it does not see through the caller's own macros.
void check_guards(std::string_view source);

}  // namespace clrt::detail
