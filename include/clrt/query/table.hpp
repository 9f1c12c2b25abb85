// Named columns, on the device or in host memory. They never change, are cheap to copy, keep their
// memory alive, and are thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrt/join/host_keys.hpp"
#include "clrt/query/type.hpp"

namespace clrt {

namespace detail {

struct Stored;

/// Host memory that a field takes over.
struct FieldData {
  query::Type type;
  std::size_t rows = 0;
  std::size_t element_size = 0;
  std::shared_ptr<const void> elements;  // numbers, or 64-bit offsets
  std::string text;
  std::vector<std::uint8_t> validity;
};

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
FieldData field_data(std::vector<T> values) {  // NOLINT(performance-*): numbers are moved
  if constexpr (is_optional<T>) {
    std::vector<typename T::value_type> plain(values.size());
    std::vector<std::uint8_t> validity((values.size() + 7) / 8);
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (!values[row]) continue;
      plain[row] = std::move(*values[row]);
      validity[row / 8] |= static_cast<std::uint8_t>(1U << row % 8);
    }
    FieldData data = field_data(std::move(plain));
    data.validity = std::move(validity);
    return data;
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    std::string text;
    std::vector<std::int64_t> offsets{0};
    for (const T& value : values) {
      offsets.push_back(static_cast<std::int64_t>(text.append(value).size()));
    }
    FieldData data = field_data(std::move(offsets));
    return {query::Type::string(), values.size(), data.element_size, data.elements,
            std::move(text)};
  } else if constexpr (std::is_same_v<T, bool>) {
    FieldData data = field_data(std::vector<std::uint8_t>(values.begin(), values.end()));
    data.type = query::Type::boolean();
    return data;
  } else {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
    FieldData data{{}, kept->size(), sizeof(T), {kept, kept->data()}};
    if constexpr (std::is_same_v<T, query::Decimal128>) {
      data.type = query::Type::decimal(38, 0);
    } else {
      data.type = number_type<T>();
    }
    return data;
  }
}

}  // namespace detail

namespace query {

/// One column of a table. Without a `type`, it has that of its numbers or strings. With one, they
/// are its stored form, or the constructor throws InvalidArgument: bytes for a boolean, int32 for a
/// date, int64 for a timestamp, and int32, int64 or Decimal128 for a decimal.
class Field {
 public:
  /// On the device.
  Field(std::string name, const Column& column, const std::optional<Type>& type = {});
  Field(std::string name, const View<const Decimal128>& values, const Type& type,
        const Validity& validity = {});
  /// In host memory, which must stay alive and unchanged while a query reads it.
  Field(std::string name, const HostColumn& column, const std::optional<Type>& type = {});
  /// In host memory that it owns: numbers, bools, strings, Decimal128s, or optionals of those.
  template <class T>
  Field(std::string name, std::vector<T> values, const std::optional<Type>& type = {})
      : Field(detail::field_data(std::move(values)), std::move(name), type) {}

  Field renamed(std::string name) const;
  /// For a field of integers: the strings that they stand for, as indices into `words`.
  Field with_dictionary(std::vector<std::string> words) const;
  /// For a field of strings: the same strings, dictionary-coded, in host memory. Blocks.
  Field dictionary_coded() const;

  const std::string& name() const noexcept { return name_; }
  const Type& type() const;
  std::size_t size() const;
  bool on_device() const;
  /// The words that a dictionary-coded field's integers index; otherwise empty.
  std::vector<std::string> dictionary() const;

  /// The stored form of a field on the device. A Decimal128 is read with `wide_decimals`. These
  /// throw InvalidArgument for a field that is in host memory, or is stored otherwise.
  Column column() const;
  View<const Decimal128> wide_decimals() const;
  const Validity& validity() const;

  /// The values, for which it blocks if they are on the device. `T` is one of these, or an optional
  /// of one. It throws InvalidArgument for a null or a value that `T` cannot hold.
  ///
  ///   an integer type, bool or Decimal128   the stored integer: a decimal's units, a date's days
  ///   float or double                       any number, a decimal with its scale
  ///   std::string                           any value, as a table prints it
  template <class T>
  std::vector<T> values() const {
    const Field host = in_host_memory();
    std::vector<T> result;
    result.reserve(size());
    for (std::size_t row = 0; row < size(); ++row) result.push_back(host.at<T>(row));
    return result;
  }

 private:
  friend detail::Internals;

  Field() = default;
  Field(detail::FieldData data, std::string name, const std::optional<Type>& type);

  template <class T>
  T at(std::size_t row) const {
    if constexpr (detail::is_optional<T>) {
      return is_null(row) ? T{} : T{at<typename T::value_type>(row)};
    } else if constexpr (std::is_same_v<T, std::string>) {
      return text_at(row);
    } else if constexpr (std::is_same_v<T, Decimal128>) {
      return exact_at(row);
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(real_at(row));
    } else {
      using Limits = std::numeric_limits<T>;
      return static_cast<T>(integer_at(row, Limits::min(), Limits::max()));
    }
  }

  Field in_host_memory() const;
  bool is_null(std::size_t row) const;
  std::string text_at(std::size_t row) const;
  Decimal128 exact_at(std::size_t row) const;
  double real_at(std::size_t row) const;
  std::uint64_t integer_at(std::size_t row, std::int64_t lowest, std::uint64_t highest) const;

  std::string name_;
  std::shared_ptr<const detail::Stored> state_;
};

class Table {
 public:
  /// Throws InvalidArgument unless there are fields, of different names and of one size.
  Table(std::vector<Field> fields);
  Table(std::initializer_list<Field> fields) : Table(std::vector<Field>(fields)) {}

  /// The number of rows.
  std::size_t size() const { return fields_.empty() ? 0 : fields_.front().size(); }
  const std::vector<Field>& fields() const noexcept { return fields_; }
  /// Throws InvalidArgument, listing the names, if no field has this.
  const Field& operator[](std::string_view name) const;
  /// `count` rows from `first`. Throws InvalidArgument past the end.
  Table slice(std::size_t first, std::size_t count) const;

  /// Copies the fields that are not there yet. Both block.
  Table to_device(Queue& queue) const;
  Table to_host(Queue& queue) const;

 private:
  std::vector<Field> fields_;
};

/// Writes the names, the types and the first 20 rows, in columns. Blocks.
std::ostream& operator<<(std::ostream& stream, const Table& table);

}  // namespace query
}  // namespace clrt
