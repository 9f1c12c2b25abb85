#pragma once

#include <string_view>

namespace clrt::detail {

/// Throws InvalidArgument if a kernel in `source` takes CLRT_STEP but does not begin with
/// CLRT_STEP_GUARD, or takes CLRT_FUSED_STEPS but has no CLRT_EACH_STEP. Such a kernel would run
/// past its loop's stop. This reads the text as written, and does not expand the caller's own
/// macros.
void check_guards(std::string_view source);

}  // namespace clrt::detail
