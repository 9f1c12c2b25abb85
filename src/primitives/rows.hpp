#pragma once

#include <cstddef>
#include <string_view>

namespace clrt::detail {

/// Throws InvalidArgument if a RowId cannot number so many rows.
void check_rows(std::string_view operation, std::size_t rows);

}  // namespace clrt::detail
