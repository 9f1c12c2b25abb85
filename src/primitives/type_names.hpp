#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "clrt/columns/column.hpp"

namespace clrt::detail {

/// The OpenCL C type of a column's numbers, or of its offsets.
inline std::string_view device_type(ColumnType type) {
  constexpr std::array names{"char", "short", "int",   "long",   "uchar", "ushort",
                             "uint", "ulong", "float", "double", "int",   "long"};
  return names.at(static_cast<std::size_t>(type));
}

/// A line of a module's preamble that gives that type a name.
inline std::string type_alias(std::string_view name, ColumnType type) {
  return std::string{"typedef "}.append(device_type(type)).append(" ").append(name).append(";\n");
}

/// The unsigned integer of 1, 2, 4 or 8 bytes.
constexpr ColumnType unsigned_type(std::size_t bytes) noexcept {
  if (bytes <= 2) return bytes == 1 ? ColumnType::uint8 : ColumnType::uint16;
  return bytes == 4 ? ColumnType::uint32 : ColumnType::uint64;
}

}  // namespace clrt::detail
