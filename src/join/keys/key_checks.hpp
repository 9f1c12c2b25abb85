#pragma once

#include <string_view>
#include <vector>

#include "clrt/runtime/error.hpp"
#include "columns/rows.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {

/// Throws InvalidArgument unless these columns, on the host or on the device, can make one key.
template <class AnyColumn>
void check_key_columns(const std::vector<AnyColumn>& columns) {
  constexpr std::string_view operation = "make a key";
  if (columns.empty()) throw InvalidArgument(operation, "it needs at least one column");
  const std::size_t rows = columns.front().size();
  check_rows(operation, rows);
  for (const AnyColumn& column : columns) {
    if (column.size() != rows) {
      throw InvalidArgument(operation,
                            concat("one column has ", rows, " rows and another ", column.size()));
    }
  }
}

}  // namespace clrt::detail
