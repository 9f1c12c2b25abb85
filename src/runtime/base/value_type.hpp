// Numbers whose type is known only at run time.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

#include "clrt/runtime/argument.hpp"

namespace clrt::detail {

static_assert(std::endian::native == std::endian::little, "integers are narrowed by truncation");

inline bool is_integer(ValueType type) noexcept {
  return type.kind == ValueType::signed_integer || type.kind == ValueType::unsigned_integer;
}

/// The low `type.size` bytes of `bits`, extended to 64 bits as their sign demands.
inline std::uint64_t extend(std::uint64_t bits, ValueType type) noexcept {
  const std::size_t spare = 64 - 8 * type.size;
  if (type.kind == ValueType::unsigned_integer) return bits << spare >> spare;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare);
}

inline std::uint64_t read_integer(const void* object, ValueType type) noexcept {
  std::uint64_t bits = 0;
  std::memcpy(&bits, object, type.size);
  return extend(bits, type);
}

inline bool is_negative(std::uint64_t bits, ValueType type) noexcept {
  return type.kind == ValueType::signed_integer && static_cast<std::int64_t>(bits) < 0;
}

inline std::string integer_text(std::uint64_t bits, ValueType type) {
  return is_negative(bits, type) ? '-' + std::to_string(-bits) : std::to_string(bits);
}

/// "int32", "float64", and so on.
inline std::string to_string(ValueType type) {
  if (type.kind == ValueType::opaque) return "a " + std::to_string(type.size) + "-byte type";
  const char* kind = type.kind == ValueType::unsigned_integer ? "uint" : "int";
  return (type.kind == ValueType::floating ? "float" : kind) + std::to_string(8 * type.size);
}

}  // namespace clrt::detail
