// Finds the rows that pass a test. The result is ascending, and each call blocks until its size is
// known.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrt/columns/column.hpp"
#include "clrt/runtime/buffer.hpp"

namespace clrt {

namespace detail {
class Predicate;
}

/// What a name in a predicate stands for: a column, or one number or text for all rows.
class NamedInput {
 public:
  NamedInput(std::string name, const Column& column)
      : name_(std::move(name)), type_(column.type()), column_(column) {}
  NamedInput(std::string name, std::string_view text)
      : name_(std::move(name)), type_(ColumnType::string), constant_(text) {}
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  NamedInput(std::string name, Number number)
      : name_(std::move(name)),
        type_(detail::number_type<Number>()),
        constant_(reinterpret_cast<const char*>(&number), sizeof number) {}

 private:
  friend detail::Predicate;

  std::string name_;
  ColumnType type_;
  std::optional<Column> column_;
  std::string constant_;  // its bytes
};

/// The rows whose byte is not 0.
Buffer<RowId> select(Queue& queue, const View<const std::uint8_t>& mask);

/// The rows for which an OpenCL C expression is true:
///
///     select(queue, "price > least && equals(colour, wanted)",
///            {{"price", prices}, {"colour", colours}, {"least", 2.5F}, {"wanted", "red"}});
///
/// A row is left out if a column that the predicate names is null there, unless the predicate also
/// names `<column>_is_null`; it then sees a null as 0, or as an empty string.
/// A predicate is compiled once for each list of names and types, whatever their values.
/// Throws BuildError if it does not compile, and InvalidArgument unless the names are distinct
/// identifiers and there are columns, all of one size.
Buffer<RowId> select(Queue& queue, std::string_view predicate,
                     const std::vector<NamedInput>& inputs);

}  // namespace clrt
