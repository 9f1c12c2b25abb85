// How the host reads one row of a HostColumn. The caller's arrays need not be aligned.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "clrt/join/host_keys.hpp"

namespace clrt::detail {

template <class T>
T host_element(const HostColumn& column, std::size_t index) noexcept {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(column.data()) + index * sizeof(T), sizeof(T));
  return value;
}

inline bool has_value(const HostColumn& column, std::size_t row) noexcept {
  const auto [bits, offset] = column.validity();
  return bits == nullptr || (bits[(offset + row) / 8] >> (offset + row) % 8 & 1) != 0;
}

/// As on the device, offsets are cut to lie within the bytes, and one that falls gives no text.
inline std::size_t string_offset(const HostColumn& column, std::size_t index) noexcept {
  const std::int64_t offset = column.type() == ColumnType::string
                                  ? host_element<std::int32_t>(column, index)
                                  : host_element<std::int64_t>(column, index);
  return static_cast<std::size_t>(std::clamp<std::int64_t>(offset, 0, std::ssize(column.bytes())));
}

inline std::string_view string_at(const HostColumn& column, std::size_t row) noexcept {
  const std::size_t begin = string_offset(column, row);
  return {column.bytes().data() + begin, std::max(begin, string_offset(column, row + 1)) - begin};
}

/// A row's value, spelled so that equal values of one type have equal cells. So do nulls.
struct HostCell {
  bool present = false;
  std::uint64_t bits = 0;
  std::string_view text;

  bool operator==(const HostCell&) const = default;
};

inline HostCell cell_at(const HostColumn& column, std::size_t row) noexcept {
  const auto real = [](double value) -> HostCell {
    if (value == 0) return {true, 0};
    return {true, std::isnan(value) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(value)};
  };
  if (!has_value(column, row)) return {};
  switch (column.type()) {
    case ColumnType::int8:
    case ColumnType::uint8:
      return {true, host_element<std::uint8_t>(column, row)};
    case ColumnType::int16:
    case ColumnType::uint16:
      return {true, host_element<std::uint16_t>(column, row)};
    case ColumnType::int32:
    case ColumnType::uint32:
      return {true, host_element<std::uint32_t>(column, row)};
    case ColumnType::int64:
    case ColumnType::uint64:
      return {true, host_element<std::uint64_t>(column, row)};
    case ColumnType::float32:
      return real(static_cast<double>(host_element<float>(column, row)));
    case ColumnType::float64:
      return real(host_element<double>(column, row));
    case ColumnType::string:
    case ColumnType::large_string:
      break;
  }
  const std::string_view text = string_at(column, row);
  return {true, text.size(), text};
}

}  // namespace clrt::detail
