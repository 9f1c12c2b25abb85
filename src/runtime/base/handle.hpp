// Shared ownership of OpenCL objects. Headers can name these types without including OpenCL.
#pragma once

#include <memory>
#include <string_view>

#include "clrt/runtime/native.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
using cl_kernel = struct _cl_kernel*;
using cl_program = struct _cl_program*;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace clrt::detail {

template <class Native>
using Handle = std::shared_ptr<std::remove_pointer_t<Native>>;

/// Takes over one reference to `native`, which may be null.
template <class Native>
Handle<Native> own(Native native);

/// Adds a reference to an object of the host app's.
template <class Native>
Handle<Native> retain(Native native, std::string_view operation);

/// For destructors, which have nobody to tell: counts `status` in `failed_releases` if it is bad.
void note_release(int status) noexcept;

}  // namespace clrt::detail
