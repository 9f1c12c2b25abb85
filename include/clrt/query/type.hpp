// What the values of a query's columns mean.
#pragma once

#include <cstdint>
#include <string>

#include "clrt/columns/types.hpp"

namespace clrt::query {

enum class TimeUnit : std::uint8_t { seconds, milliseconds, microseconds, nanoseconds };

/// The stored value of a decimal with more than 18 digits, in two's complement, as Arrow has it.
struct Decimal128 {
  std::uint64_t low = 0;
  std::int64_t high = 0;
};

/// Values of every type may be null.
class Type {
 public:
  enum class Kind : std::uint8_t {
    null,  ///< Of the literal `null()`, which takes the type of whatever it meets.
    boolean,
    integer,
    floating,
    decimal,    ///< An integer that counts units of ten to the minus `scale`.
    date,       ///< Days since 1970-01-01, as int32.
    timestamp,  ///< Units since the start of that day, as int64.
    string,     ///< UTF-8, compared byte by byte. A column of them may be dictionary-coded.
  };

  Type() = default;
  /// An integer, a float or a string.
  Type(ColumnType type);
  static Type boolean();
  static Type date();
  static Type string() { return ColumnType::string; }
  /// Throws InvalidArgument unless `precision` is 1 to 38, and `scale` is 0 to `precision`.
  static Type decimal(int precision, int scale);
  /// With a zone, the units count from midnight in UTC.
  static Type timestamp(TimeUnit unit, std::string zone = {});

  Kind kind() const noexcept { return kind_; }
  /// Which integer or float it is, or is stored as.
  ColumnType number() const noexcept { return number_; }
  int precision() const noexcept { return precision_; }
  int scale() const noexcept { return scale_; }
  TimeUnit unit() const noexcept { return unit_; }
  const std::string& zone() const noexcept { return zone_; }

  bool operator==(const Type& other) const noexcept;
  bool operator!=(const Type& other) const noexcept { return !(*this == other); }

 private:
  Type(Kind kind, ColumnType number) : kind_(kind), number_(number) {}

  Kind kind_ = Kind::null;
  ColumnType number_ = ColumnType::uint8;
  std::uint8_t precision_ = 0;
  std::uint8_t scale_ = 0;
  TimeUnit unit_ = TimeUnit::seconds;
  std::string zone_;
};

/// "int32", "decimal(15, 2)", "timestamp[us, UTC]", and so on.
std::string to_string(const Type& type);

}  // namespace clrt::query
