// The types of columns, and the one table that describes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace clrt {

enum class ColumnType : std::uint8_t {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  string,        ///< With 32-bit offsets.
  large_string,  ///< With 64-bit offsets.
};

/// "int32", "large_string", and so on.
std::string to_string(ColumnType type);

namespace detail {

enum class TypeFamily : std::uint8_t { none, signed_integer, unsigned_integer, floating, string };

struct TypeTraits {
  TypeFamily family;
  std::size_t bytes;  ///< Of a number, or of a string's offset.
  std::string_view name;
  std::string_view device_name;  ///< Of that number or offset, in OpenCL C.
  std::string_view arrow_format;
};

/// The table is a switch, so that a type without a row does not compile.
constexpr TypeTraits traits_of(ColumnType type) noexcept {
  using Family = TypeFamily;
  switch (type) {
    // clang-format off
    case ColumnType::int8:         return {Family::signed_integer,   1, "int8",         "char",   "c"};
    case ColumnType::int16:        return {Family::signed_integer,   2, "int16",        "short",  "s"};
    case ColumnType::int32:        return {Family::signed_integer,   4, "int32",        "int",    "i"};
    case ColumnType::int64:        return {Family::signed_integer,   8, "int64",        "long",   "l"};
    case ColumnType::uint8:        return {Family::unsigned_integer, 1, "uint8",        "uchar",  "C"};
    case ColumnType::uint16:       return {Family::unsigned_integer, 2, "uint16",       "ushort", "S"};
    case ColumnType::uint32:       return {Family::unsigned_integer, 4, "uint32",       "uint",   "I"};
    case ColumnType::uint64:       return {Family::unsigned_integer, 8, "uint64",       "ulong",  "L"};
    case ColumnType::float32:      return {Family::floating,         4, "float32",      "float",  "f"};
    case ColumnType::float64:      return {Family::floating,         8, "float64",      "double", "g"};
    case ColumnType::string:       return {Family::string,           4, "string",       "int",    "u"};
    case ColumnType::large_string: return {Family::string,           8, "large_string", "long",   "U"};
      // clang-format on
  }
  return {TypeFamily::none, 0, "no type", "", ""};
}

/// The table read backwards. It has such a row.
constexpr ColumnType type_with(TypeFamily family, std::size_t bytes) noexcept {
  std::uint8_t value = 0;
  for (; value != UINT8_MAX; ++value) {
    const TypeTraits traits = traits_of(ColumnType{value});
    if (traits.family == family && traits.bytes == bytes) break;
  }
  return ColumnType{value};
}

constexpr std::size_t element_size(ColumnType type) noexcept { return traits_of(type).bytes; }

constexpr bool is_string(ColumnType type) noexcept {
  return traits_of(type).family == TypeFamily::string;
}
constexpr bool is_floating(ColumnType type) noexcept {
  return traits_of(type).family == TypeFamily::floating;
}
constexpr bool is_signed_integer(ColumnType type) noexcept {
  return traits_of(type).family == TypeFamily::signed_integer;
}
constexpr bool is_integer(ColumnType type) noexcept {
  return is_signed_integer(type) || traits_of(type).family == TypeFamily::unsigned_integer;
}

constexpr ColumnType unsigned_type(std::size_t bytes) noexcept {
  return type_with(TypeFamily::unsigned_integer, bytes);
}

template <class T>
constexpr ColumnType number_type() noexcept {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "a column holds integers or floats");
  constexpr TypeFamily integer =
      std::is_signed_v<T> ? TypeFamily::signed_integer : TypeFamily::unsigned_integer;
  constexpr ColumnType type =
      type_with(std::is_floating_point_v<T> ? TypeFamily::floating : integer, sizeof(T));
  return type;
}

template <class Offset>
constexpr ColumnType string_type() noexcept {
  static_assert(std::is_integral_v<Offset> && std::is_signed_v<Offset> && sizeof(Offset) >= 4,
                "offsets are int32 or int64");
  constexpr ColumnType type = type_with(TypeFamily::string, sizeof(Offset));
  return type;
}

}  // namespace detail
}  // namespace clrt
