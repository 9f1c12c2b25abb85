// Shared ownership of OpenCL objects. Headers can name these types without including OpenCL.
#pragma once

#include <memory>

#include "clrt/runtime/native.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
using cl_event = struct _cl_event*;
using cl_kernel = struct _cl_kernel*;
using cl_program = struct _cl_program*;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace clrt::detail {

template <class Native>
using Handle = std::shared_ptr<std::remove_pointer_t<Native>>;

/// Takes over one reference to `native`, which may be null.
template <class Native>
Handle<Native> own(Native native);

}  // namespace clrt::detail
