// Reads the values of a field in host memory, and prints them.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <ostream>

#include "clrt/runtime/error.hpp"
#include "join/host/cells.hpp"
#include "query/table/stored.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace detail {
namespace {

/// At least `width` digits of a magnitude.
std::string digits_of(Int128 value, std::size_t width) {
  std::string digits;
  for (; value != 0 || digits.size() < width; value /= 10) {
    digits += static_cast<char>('0' + std::abs(static_cast<int>(value % 10)));
  }
  return {digits.rbegin(), digits.rend()};
}

Int128 floor_divide(Int128 value, Int128 divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

std::string time_text(Int128 value, const Type& type) {
  constexpr int days_in_400_years = 146'097;  // std::chrono's years end at 32767
  const Int128 days = floor_divide(value, units_in_day(type));
  const Int128 cycles = floor_divide(days, days_in_400_years);
  const std::chrono::year_month_day date{std::chrono::sys_days{
      std::chrono::days{static_cast<int>(days - cycles * days_in_400_years)}}};
  const Int128 year = static_cast<int>(date.year()) + 400 * cycles;
  std::string text =
      concat(year < 0 ? "-" : "", digits_of(year, 4), '-', digits_of(unsigned{date.month()}, 2),
             '-', digits_of(unsigned{date.day()}, 2));
  if (type.kind() == Kind::date) return text;

  const int places = 3 * static_cast<int>(type.unit());
  const Int128 units = value - days * units_in_day(type);
  const Int128 seconds = units / power_of_ten(places);
  text += concat(' ', digits_of(seconds / 3600, 2), ':', digits_of(seconds / 60 % 60, 2), ':',
                 digits_of(seconds % 60, 2));
  if (places != 0) text += '.' + digits_of(units % power_of_ten(places), places);
  return type.zone().empty() ? text : text + 'Z';
}

[[noreturn]] void refuse_value(const query::Field& field, std::size_t row, std::string_view fault) {
  throw InvalidArgument("read a column", concat("row ", row, " of '", field.name(), "' ", fault));
}

/// The field's column, once it is sure that the row has a value.
const Stored& with_value(const query::Field& field, std::size_t row) {
  const Stored& column = state_of(field);
  if (!host_has_value(column, row)) refuse_value(field, row, "is null; read it as an optional");
  return column;
}

std::size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string exact_text(Int128 value, const Type& type) {
  if (type.kind() == Kind::boolean) return value != 0 ? "true" : "false";
  if (is_time(type)) return time_text(value, type);
  std::string text = digits_of(value, type.scale() + 1);
  if (type.scale() != 0) text.insert(text.size() - type.scale(), ".");
  return value < 0 ? '-' + text : text;
}

std::string real_text(double value, const Type& type) {
  if (std::isnan(value)) return "nan";
  std::array<char, 32> text{};
  const auto written = type == ColumnType::float32
                           ? std::to_chars(text.begin(), text.end(), static_cast<float>(value))
                           : std::to_chars(text.begin(), text.end(), value);
  return {text.data(), written.ptr};
}

double real_value(Int128 value, const Type& type) {
  // A quotient of two exact doubles is rounded once.
  const auto units = static_cast<double>(value);
  if (std::abs(units) < 0x1p53 && type.scale() <= 22)
    return units / static_cast<double>(power_of_ten(type.scale()));
  const std::string text = exact_text(value, type);
  double nearest = 0;
  std::from_chars(text.data(), text.data() + text.size(), nearest);
  return nearest;
}

}  // namespace detail

namespace query {

using detail::Int128;
using detail::Stored;

bool Field::is_null(std::size_t row) const { return !host_has_value(*state_, row); }

std::string Field::text_at(std::size_t row) const {
  const Stored& column = detail::with_value(*this, row);
  if (type().kind() == Type::Kind::floating) return detail::real_text(real_at(row), type());
  if (detail::is_string(column.element)) return std::string{detail::string_at(*column.host, row)};
  const Int128 value = host_integer(column, row);
  if (!column.dictionary) return detail::exact_text(value, type());
  if (value < 0 || value >= std::ssize(column.words())) {
    detail::refuse_value(*this, row, "is outside its dictionary");
  }
  return column.words()[static_cast<std::size_t>(value)];
}

Decimal128 Field::exact_at(std::size_t row) const {
  const Stored& column = detail::with_value(*this, row);
  if (type().kind() == Type::Kind::floating || type().kind() == Type::Kind::string) {
    detail::refuse_value(*this, row,
                         "is " + to_string(type()) + ", which is not stored as an integer");
  }
  const Int128 value = host_integer(column, row);
  return {static_cast<std::uint64_t>(value), static_cast<std::int64_t>(value >> 64U)};
}

double Field::real_at(std::size_t row) const {
  const Stored& column = detail::with_value(*this, row);
  if (type() == ColumnType::float32) return detail::host_element<float>(*column.host, row);
  if (type() == ColumnType::float64) return detail::host_element<double>(*column.host, row);
  if (!detail::is_exact(type()))
    detail::refuse_value(*this, row, "is " + to_string(type()) + ", not a number");
  return detail::real_value(host_integer(column, row), type());
}

std::uint64_t Field::integer_at(std::size_t row, std::int64_t lowest, std::uint64_t highest) const {
  const Decimal128 exact = exact_at(row);
  const Int128 value = Int128{exact.high} << 64U | exact.low;
  if (value < lowest || value > highest) {
    detail::refuse_value(*this, row, "is " + text_at(row) + ", which that type cannot hold");
  }
  return exact.low;
}

std::ostream& operator<<(std::ostream& stream, const Table& table) {
  constexpr std::size_t most_rows = 20;
  const Table head = table.slice(0, std::min(table.size(), most_rows));
  std::vector<std::string> lines(head.size() + 2);
  for (const Field& field : head.fields()) {
    std::vector cells{field.name(), to_string(field.type())};
    for (const auto& text : field.values<std::optional<std::string>>())
      cells.push_back(text.value_or("null"));
    std::size_t width = 0;
    for (std::string& cell : cells) {
      std::ranges::replace_if(
          cell, [](unsigned char byte) { return byte < ' '; }, ' ');
      width = std::max(width, detail::characters_in(cell));
    }
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string gap(width - detail::characters_in(cells[line]), ' ');
      lines[line] +=
          (detail::is_numeric(field.type()) ? gap + cells[line] : cells[line] + gap) + "  ";
    }
  }
  for (const std::string& line : lines)
    stream << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  if (head.size() < table.size()) stream << detail::concat("... ", table.size(), " rows in all\n");
  return stream;
}

}  // namespace query
}  // namespace clrt
