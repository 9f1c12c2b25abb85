#pragma once

#include <cstddef>
#include <string_view>

#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {

/// Throws InvalidArgument if a RowId cannot number so many rows.
void check_rows(std::string_view operation, std::size_t rows);

/// The groups to launch for a kernel that is written over primitives/rows.cl.
constexpr std::size_t groups_for_rows(std::size_t rows) noexcept { return divide_up(rows, 1024); }

}  // namespace clrt::detail
