#include "clrt/join/host_keys.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "clrt/runtime/zero_copy.hpp"
#include "join/host/cells.hpp"
#include "join/keys/key_checks.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace {

/// A part of `column`. Kernels cannot read elements that are misaligned, so those are copied.
detail::RawView borrow_elements(Queue& queue, const HostColumn& column, const void* host,
                                std::size_t size, std::size_t width) {
  if (reinterpret_cast<std::uintptr_t>(host) % width == 0) {
    return detail::borrow(queue, host, size, width, detail::Internals::pointer(column));
  }
  detail::RawView copy = detail::allocate(queue, size, width);
  detail::upload(queue, host, size, copy);
  return copy;
}

Validity borrow_validity(Queue& queue, const HostColumn& column) {
  const auto [bits, offset] = column.validity();
  if (bits == nullptr || column.size() == 0) return {};
  const std::size_t bytes = detail::divide_up(offset % 8 + column.size(), 8);
  return {View<const std::uint8_t>{borrow_elements(queue, column, bits + offset / 8, bytes, 1)},
          offset % 8};
}

/// Takes only the bytes that the rows use, and moves the offsets to match.
template <class Offset>
Column borrow_strings(Queue& queue, const HostColumn& column) {
  const std::size_t offsets = column.size() + 1;
  std::size_t lowest = column.bytes().size();
  std::size_t highest = 0;
  for (std::size_t i = 0; i < offsets; ++i) {
    lowest = std::min(lowest, detail::string_offset(column, i));
    highest = std::max(highest, detail::string_offset(column, i));
  }
  const std::string_view used = column.bytes().substr(lowest, highest - lowest);
  const View<const char> bytes{borrow_elements(queue, column, used.data(), used.size(), 1)};
  if (lowest == 0) {
    return {column.type(), borrow_elements(queue, column, column.data(), offsets, sizeof(Offset)),
            bytes, borrow_validity(queue, column)};
  }
  std::vector<Offset> moved(offsets);
  for (std::size_t i = 0; i < offsets; ++i) {
    moved[i] = static_cast<Offset>(detail::string_offset(column, i) - lowest);
  }
  return {upload(queue, moved), bytes, borrow_validity(queue, column)};
}

}  // namespace

HostColumn::HostColumn(ColumnType type, std::size_t size, const void* data, std::string_view bytes,
                       HostValidity validity)
    : type_(type), size_(size), data_(data), bytes_(bytes), validity_(validity) {
  if (size != 0 && data == nullptr) {
    throw InvalidArgument("make a column", detail::concat("it has ", size, " rows and no data"));
  }
}

HostColumn HostColumn::slice(std::size_t first, std::size_t count) const {
  if (first > size_ || count > size_ - first) {
    throw InvalidArgument("slice a column",
                          detail::concat(count, " rows from ", first, " pass its end at ", size_));
  }
  HostColumn part = *this;
  part.size_ = count;
  part.data_ = static_cast<const std::byte*>(data_) + first * detail::element_size(type_);
  part.validity_.offset += first;
  return part;
}

HostKeys::HostKeys(std::vector<HostColumn> columns) : columns_(std::move(columns)) {
  detail::check_key_columns(columns_);
}

HostKeys HostKeys::slice(std::size_t first, std::size_t count) const {
  std::vector<HostColumn> sliced = columns_;
  for (HostColumn& column : sliced) column = column.slice(first, count);
  return sliced;
}

Column borrow(Queue& queue, const HostColumn& column) {
  const ColumnType type = column.type();
  if (column.size() != 0 && detail::is_string(type)) {
    return type == ColumnType::string ? borrow_strings<std::int32_t>(queue, column)
                                      : borrow_strings<std::int64_t>(queue, column);
  }
  return {type,
          borrow_elements(queue, column, column.data(), column.size(), detail::element_size(type)),
          View<const char>{}, borrow_validity(queue, column)};
}

Keys borrow(Queue& queue, const HostKeys& keys) {
  std::vector<Column> columns;
  columns.reserve(keys.columns().size());
  for (const HostColumn& column : keys.columns()) columns.push_back(borrow(queue, column));
  return columns;
}

}  // namespace clrt
