// A driver's compiler recurses through an expression on the stack of whoever calls it. Intel's
// overflows 8 MiB with a sum of 6500 terms, which `select` allows.
#pragma once

#include <functional>
#include <string_view>

namespace clrt::detail {

/// Calls `build`, which must not throw. If `source` has a statement of some thousands of
/// characters, it does so on a thread with a large stack, and waits for that.
void with_stack_for(std::string_view source, std::function<void()> build);

}  // namespace clrt::detail
