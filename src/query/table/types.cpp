#include "query/table/types.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace query {

using detail::concat;

Type::Type(ColumnType type) : kind_(Kind::integer), number_(type) {
  if (detail::is_floating(type)) kind_ = Kind::floating;
  if (detail::is_string(type)) *this = {Kind::string, ColumnType::string};
}

Type Type::boolean() { return {Kind::boolean, ColumnType::uint8}; }

Type Type::date() { return {Kind::date, ColumnType::int32}; }

Type Type::decimal(int precision, int scale) {
  if (precision < 1 || precision > detail::most_digits || scale < 0 || scale > precision) {
    throw InvalidArgument("make a decimal type",
                          concat("it cannot have ", precision, " digits with ", scale,
                                 " after the point; the most are 38"));
  }
  Type type{Kind::decimal, ColumnType::int64};
  type.precision_ = static_cast<std::uint8_t>(precision);
  type.scale_ = static_cast<std::uint8_t>(scale);
  return type;
}

Type Type::timestamp(TimeUnit unit, std::string zone) {
  if (unit > TimeUnit::nanoseconds) throw InvalidArgument("make a timestamp type", "no such unit");
  Type type{Kind::timestamp, ColumnType::int64};
  type.unit_ = unit;
  type.zone_ = std::move(zone);
  return type;
}

bool Type::operator==(const Type& other) const noexcept {
  return kind_ == other.kind_ && number_ == other.number_ && precision_ == other.precision_ &&
         scale_ == other.scale_ && unit_ == other.unit_ && zone_ == other.zone_;
}

std::string to_string(const Type& type) {
  constexpr std::array units{"s", "ms", "us", "ns"};
  switch (type.kind()) {
    case Type::Kind::null:
      return "null";
    case Type::Kind::boolean:
      return "bool";
    case Type::Kind::decimal:
      return concat("decimal(", type.precision(), ", ", type.scale(), ')');
    case Type::Kind::date:
      return "date";
    case Type::Kind::timestamp:
      return concat("timestamp[", units.at(static_cast<std::size_t>(type.unit())),
                    type.zone().empty() ? "" : ", ", type.zone(), ']');
    case Type::Kind::integer:
    case Type::Kind::floating:
    case Type::Kind::string:
      break;
  }
  return clrt::to_string(type.number());
}

}  // namespace query

namespace detail {
namespace {

std::optional<Type> common_integer(ColumnType one, ColumnType other) {
  if (is_signed_integer(one) == is_signed_integer(other)) {
    return element_size(one) > element_size(other) ? one : other;
  }
  if (!is_signed_integer(one)) std::swap(one, other);
  const std::size_t bytes = std::max(element_size(one), 2 * element_size(other));
  if (bytes > 8) return {};
  return type_with(TypeFamily::signed_integer, bytes);
}

}  // namespace

Type as_decimal(const Type& type) {
  if (type.kind() == Kind::decimal) return type;
  const std::size_t bits =
      8 * element_size(type.number()) - (is_signed_integer(type.number()) ? 1 : 0);
  int digits = 1;
  while (power_of_ten(digits) < Int128{1} << bits) ++digits;
  return Type::decimal(digits, 0);
}

std::int64_t units_in_day(const Type& time) noexcept {
  if (time.kind() == Kind::date) return 1;
  return static_cast<std::int64_t>(86'400 * power_of_ten(3 * static_cast<int>(time.unit())));
}

std::optional<Type> common_type(const Type& one, const Type& other) {
  if (one == other || other.kind() == Kind::null) return one;
  if (one.kind() == Kind::null) return other;
  if (is_time(one) && is_time(other)) {
    const bool mixes_zones =
        one.kind() == other.kind() && one.zone().empty() != other.zone().empty();
    if (mixes_zones) return {};
    return units_in_day(one) >= units_in_day(other) ? one : other;
  }
  if (!is_numeric(one) || !is_numeric(other)) return {};
  if (!is_exact(one) || !is_exact(other)) return ColumnType::float64;
  if (one.kind() == Kind::integer && other.kind() == Kind::integer) {
    if (auto integer = common_integer(one.number(), other.number())) return integer;
  }
  const Type a = as_decimal(one);
  const Type b = as_decimal(other);
  const int scale = std::max(a.scale(), b.scale());
  const int whole = std::max(a.precision() - a.scale(), b.precision() - b.scale());
  return Type::decimal(std::min(whole + scale, most_digits), scale);
}

}  // namespace detail
}  // namespace clrt
