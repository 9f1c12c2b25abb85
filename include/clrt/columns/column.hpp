// Columns on the device, in Arrow's layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "clrt/columns/types.hpp"
#include "clrt/runtime/view.hpp"

namespace clrt {

/// A position in a column. Operations that produce these take at most `max_rows` rows.
using RowId = std::uint32_t;

/// Stands for the missing side of an unmatched row.
inline constexpr RowId no_row = 0xffffffff;
inline constexpr std::size_t max_rows = no_row - 1;

/// Row i is null if bit `offset + i` is 0, counting from the lowest bit of each byte.
/// Without bits, no row is null.
struct Validity {
  View<const std::uint8_t> bits;
  std::size_t offset = 0;
};

/// Numbers or strings, any of which may be null. Like the views that it is made of, a column is
/// cheap to copy and keeps its memory alive. Constructors throw InvalidArgument if the validity
/// bits are too few.
class Column {
 public:
  template <class T>
  Column(const View<const T>& values, Validity validity = {})
      : Column(detail::number_type<T>(), detail::raw_of(values), {}, std::move(validity)) {}

  /// String i is bytes[offsets[i]] up to bytes[offsets[i + 1]]. Offsets that leave `bytes`, or that
  /// fall, give a shorter string; nothing is read out of bounds.
  template <class Offset>
  Column(const View<const Offset>& offsets, View<const char> bytes, Validity validity = {})
      : Column(detail::string_type<Offset>(), detail::raw_of(offsets), std::move(bytes),
               std::move(validity)) {}

  /// The library's own: `raw` holds the numbers or the offsets.
  Column(ColumnType type, detail::RawView raw, View<const char> bytes, Validity validity);

  ColumnType type() const noexcept { return type_; }
  std::size_t size() const noexcept;
  /// `count` rows from `first`. Throws InvalidArgument past the end.
  Column slice(std::size_t first, std::size_t count) const;

  /// These two throw InvalidArgument, naming both types, if the column is of another.
  template <class T>
  View<const T> values() const {
    return View<const T>{raw_as(detail::number_type<T>())};
  }
  template <class Offset = std::int32_t>
  View<const Offset> offsets() const {
    return View<const Offset>{raw_as(detail::string_type<Offset>())};
  }
  const View<const char>& bytes() const noexcept { return bytes_; }
  const Validity& validity() const noexcept { return validity_; }

 private:
  template <class Typed>
  friend const auto& detail::raw_of(const Typed& object) noexcept;

  const detail::RawView& raw_as(ColumnType type) const;

  ColumnType type_;
  detail::RawView raw_;
  View<const char> bytes_;
  Validity validity_;
};

}  // namespace clrt
