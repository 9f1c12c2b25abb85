#pragma once

#include "clrt/runtime/context.hpp"
#include "runtime/memory/pool.hpp"

namespace clrt::detail {

/// On a CPU, asks the system to back a large new block with huge pages. With small ones, its first
/// use is mostly page faults, and random access mostly walks of the page table.
void prefer_huge_pages(const Context& context, const Block& block);

}  // namespace clrt::detail
