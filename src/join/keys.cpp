#include "clrt/join/keys.hpp"

#include "clrt/runtime/error.hpp"
#include "primitives/rows.hpp"
#include "runtime/text.hpp"

namespace clrt {

Keys::Keys(std::vector<Column> columns) : columns_(std::move(columns)) {
  constexpr std::string_view operation = "make a key";
  if (columns_.empty()) throw InvalidArgument(operation, "it needs at least one column");
  detail::check_rows(operation, size());
  for (const Column& column : columns_) {
    if (column.size() != size()) {
      throw InvalidArgument(operation, detail::concat("one column has ", size(),
                                                      " rows and another ", column.size()));
    }
  }
}

Keys Keys::slice(std::size_t first, std::size_t count) const {
  std::vector<Column> sliced = columns_;
  for (Column& column : sliced) column = column.slice(first, count);
  return sliced;
}

}  // namespace clrt
