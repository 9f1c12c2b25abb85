// PoCL compiles a kernel on a thread of its own when it is first launched, and crashes if the
// process destroys LLVM's statics meanwhile. Those can be younger than any static of the app's, so
// no destructor or atexit handler of ours runs early enough. The main thread's thread-locals do.
#pragma once

#include <memory>

#include "runtime/queue/timeline.hpp"

namespace clrt::detail {

/// Makes an exit from the main thread wait for the queue's work first, for a few seconds at most.
void watch_at_exit(const std::shared_ptr<Timeline>& timeline);

}  // namespace clrt::detail
