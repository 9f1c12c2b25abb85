#include "clrt/join/keys.hpp"

#include "join/keys/key_checks.hpp"

namespace clrt {

Keys::Keys(std::vector<Column> columns) : columns_(std::move(columns)) {
  detail::check_key_columns(columns_);
}

Keys Keys::slice(std::size_t first, std::size_t count) const {
  std::vector<Column> sliced = columns_;
  for (Column& column : sliced) column = column.slice(first, count);
  return sliced;
}

}  // namespace clrt
