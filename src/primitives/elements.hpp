// The host side of primitives/elements.cl. The views are not empty.
#pragma once

#include "clrt/runtime/queue.hpp"
#include "clrt/runtime/view.hpp"

namespace clrt::detail {

void fill_elements(Queue& queue, const RawView& view, const void* value);
void reverse_elements(Queue& queue, const RawView& view);

}  // namespace clrt::detail
