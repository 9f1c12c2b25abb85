// What a join or a query needs to know of an Arrow type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "clrt/arrow/abi.hpp"
#include "clrt/columns/column.hpp"
#include "clrt/query/type.hpp"

namespace clrt::detail {

/// What the values mean.
enum class ArrowFamily : std::uint8_t {
  null,
  boolean,
  integer,
  floating,
  decimal,
  wide_decimal,  ///< Of 256 bits, which are never rescaled.
  local_time,    ///< Dates, and timestamps without a zone.
  instant,       ///< Timestamps with a zone.
  time_of_day,
  duration,
  bytes,
  other,  ///< Cannot be a key.
};

/// How they are stored.
enum class ArrowLayout : std::uint8_t {
  nothing,
  bits,
  signed_integers,
  unsigned_integers,
  floats,
  fixed_bytes,
  offsets,
  views,
};

struct ArrowStorage {
  ArrowLayout layout = ArrowLayout::nothing;
  std::size_t width = 0;  ///< The bytes of a value, an offset or a view.

  bool operator==(const ArrowStorage&) const = default;
};

/// A stored 1 stands for `multiple` times ten to the `exponent`: of seconds, if it is a time.
struct ArrowUnit {
  int exponent = 0;
  int multiple = 1;

  bool operator==(const ArrowUnit&) const = default;
};

/// The type of the values, which for a dictionary are those that its indices stand for.
struct ArrowType {
  std::string name;
  ArrowFamily family = ArrowFamily::other;
  ArrowStorage storage;
  ArrowUnit unit;
  std::string format;
  /// How a key holds the values: booleans as bytes, and short decimals in 64 bits.
  ArrowStorage flat;
  std::optional<ArrowStorage> indices;
  /// The name and parameters of an extension type, of the column or of its dictionary.
  std::string extension;
  int precision = 0;  ///< Of a decimal.

  bool holds_bytes() const noexcept { return storage.layout >= ArrowLayout::fixed_bytes; }
  bool holds_text() const noexcept { return format == "u" || format == "U" || format == "vu"; }
  /// The type of `ArrowColumn::host`, give or take the width of offsets.
  ColumnType column_type() const noexcept;
};

/// Throws InvalidArgument if the schema is malformed. An unknown format is of the family `other`.
ArrowType parse_arrow_type(const ArrowSchema& schema);
ArrowType arrow_type_of(ColumnType type);
/// Nothing if a query has no such type.
std::optional<query::Type> query_type_of(const ArrowType& type);

/// Whether values of these types can be compared exactly.
bool comparable(const ArrowType& a, const ArrowType& b) noexcept;

}  // namespace clrt::detail
