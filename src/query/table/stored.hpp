// A column as a query holds it, in a Table or between two kernels.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrt/query/table.hpp"
#include "query/table/dictionary.hpp"
#include "query/table/facts.hpp"
#include "query/table/types.hpp"

namespace clrt::detail {

/// A user's words that are not in a Dictionary's order, and the code there of each.
struct Recoding {
  Recoding(std::vector<std::string> given, const Dictionary& sorted)
      : words(std::move(given)), codes(sorted.ranks_of(words)) {}

  std::vector<std::string> words;
  HostConstant codes;
};

/// Where a column of Records lies among their words. Such a column never reaches a Table.
struct Packing {
  struct Field {
    std::size_t word;
    unsigned shift;
    unsigned width;
  };

  std::vector<RawView> words;
  Field value{};
  std::optional<Field> high;  ///< Of a value of 128 bits.
  std::optional<Field> valid;
  std::optional<std::uint64_t> lowest;  ///< Has been taken off each value.
};

/// Strings are one of three: offsets into `text`, as in Arrow; codes, with a `dictionary`; or else
/// spans of `text` (see query/text.cl), which never reach a Table.
struct Stored {
  Type type;
  std::size_t rows = 0;
  ColumnType element = ColumnType::uint8;
  std::size_t lanes = 1;  ///< The elements of a row: 2 for a Decimal128.
  std::shared_ptr<const Dictionary> dictionary;
  std::shared_ptr<const Recoding> recoding;

  /// On the device.
  RawView elements;
  View<const char> text;
  Validity validity;
  std::shared_ptr<const Packing> packing;  ///< In place of `elements` and `validity`.
  Origin origin;

  /// Or in host memory. `host` has the elements and the text, and no validity.
  std::optional<HostColumn> host;
  HostValidity host_validity;
  std::shared_ptr<const void> owner;

  bool is_checked = false;   ///< A kernel wrote it, so its decimals and codes are in range.
  bool is_borrowed = false;  ///< It may be the user's host memory, which no result may refer to.
  bool is_users = false;     ///< It is a view of the user's, who may write to it after a run.

  bool has_spans() const noexcept {
    return type.kind() == Kind::string && !dictionary && !is_string(element);
  }
  const std::vector<std::string>& words() const noexcept {
    return recoding ? recoding->words : dictionary->words();
  }

  /// With facts of its own, where it is on the device and its elements are its values.
  std::shared_ptr<const Stored> shared(bool is_computed = false) &&;
  Stored slice(std::size_t first, std::size_t count) const;
  /// From host memory. A device that shares it reads it in place, if it `may_borrow`. Blocks.
  Stored on_device(Queue& queue, bool may_borrow) const;
  std::size_t host_bytes() const;
};

/// Columns of one size. Those that nothing needs may be null.
struct Relation {
  std::size_t rows = 0;
  std::vector<std::shared_ptr<const Stored>> columns;
};

query::Field field_of(std::string name, std::shared_ptr<const Stored> column);

/// A stored integer of a column in host memory, and whether the row has one.
Int128 host_integer(const Stored& column, std::size_t row) noexcept;
bool host_has_value(const Stored& column, std::size_t row) noexcept;
/// A stored integer of this type, or a float, as a table prints it.
std::string exact_text(Int128 value, const Type& type);
std::string real_text(double value, const Type& type);
/// The double that is nearest to a stored integer or decimal.
double real_value(Int128 value, const Type& type);

}  // namespace clrt::detail
