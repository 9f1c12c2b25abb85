// The kernels of join/probe/entries.cl. None blocks.
#pragma once

#include <cstddef>
#include <string_view>

#include "codegen/kernel_cache.hpp"
#include "columns/rows.hpp"

namespace clrt::detail {

/// Runs one of them over `rows` rows.
template <class... Arguments>
void for_each_entry(Queue& queue, std::string_view kernel, std::size_t rows,
                    const Arguments&... arguments) {
  if (rows == 0) return;
  library_kernel(queue, {"join/probe/entries.cl"}, kernel)(queue, groups_for_rows(rows),
                                                           arguments...);
}

}  // namespace clrt::detail
