#include "clrt/columns/column.hpp"

#include "clrt/runtime/error.hpp"
#include "columns/rows.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/allocation.hpp"

namespace clrt {

using detail::concat;

std::string to_string(ColumnType type) { return std::string{detail::traits_of(type).name}; }

void detail::check_rows(std::string_view operation, std::size_t rows) {
  if (rows > max_rows) {
    throw InvalidArgument(operation,
                          concat("the column has ", rows, " rows, and a row id holds ", max_rows));
  }
}

void detail::mark_as_row_ids(const RawView& buffer) noexcept {
  if (buffer.allocation) buffer.allocation->none_is_all_ones = true;
}

Column::Column(ColumnType type, detail::RawView raw, View<const char> bytes, Validity validity)
    : type_(type), raw_(std::move(raw)), bytes_(std::move(bytes)), validity_(std::move(validity)) {
  constexpr std::string_view operation = "make a column";
  if (raw_.element_size != detail::element_size(type)) {
    throw InvalidArgument(operation,
                          concat(to_string(type), " has no ", raw_.element_size, "-byte elements"));
  }
  const std::size_t bits = 8 * validity_.bits.size();
  if (bits != 0 && (validity_.offset > bits || size() > bits - validity_.offset)) {
    throw InvalidArgument(operation, concat(bits, " validity bits are too few for ", size(),
                                            " rows from bit ", validity_.offset));
  }
}

std::size_t Column::size() const noexcept {
  return raw_.size - (detail::is_string(type_) && raw_.size != 0 ? 1 : 0);
}

Column Column::slice(std::size_t first, std::size_t count) const {
  if (first > size() || count > size() - first) {
    throw InvalidArgument("slice a column",
                          concat(count, " rows from ", first, " pass its end at ", size()));
  }
  const std::size_t closing_offset = raw_.size - size();
  return {type_, raw_.slice(first, count + closing_offset), bytes_,
          Validity{validity_.bits, validity_.offset + first}};
}

const detail::RawView& Column::raw_as(ColumnType type) const {
  if (type != type_) {
    throw InvalidArgument("read a column",
                          concat("it is of ", to_string(type_), ", not of ", to_string(type)));
  }
  return raw_;
}

}  // namespace clrt
