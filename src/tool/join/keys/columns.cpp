#include "tool/join/keys/columns.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <utility>

#include "tool/files/progress.hpp"
#include "tool/text/number.hpp"

namespace clrt::tool {
namespace {

using Integers = std::vector<std::int64_t>;

/// Takes only the one way to write each integer, so that equal values mean equal text.
std::optional<std::int64_t> plain_integer(std::string_view text) {
  if (text != "0" && (text.starts_with('0') || text.starts_with("-0"))) return std::nullopt;
  return parse_plain<std::int64_t>(text);
}

void set_null(KeyColumn& column, std::size_t row, std::size_t rows) {
  if (column.validity.empty()) column.validity.assign(rows / 8 + 1, 0xFF);
  column.validity[row / 8] &= static_cast<std::uint8_t>(~(1U << row % 8));
}

Progress key_progress(const CsvTable& table, std::size_t rows) {
  return {"Preparing the keys of " + table.name(), rows};
}

/// What becomes of a key that is not a plainly written integer.
enum class OtherText { is_null, gives_up };

std::optional<KeyColumn> integer_column(const CsvTable& table, std::size_t index,
                                        const KeyRules& rules, OtherText other_text) {
  const std::size_t rows = table.row_count();
  KeyColumn column;
  Integers& values = column.values.emplace<Integers>();
  values.reserve(rows);
  KeySpeller speller{rules};
  Progress progress = key_progress(table, rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto key = speller.spell(table.cell(row, index));
    const auto value = key ? plain_integer(*key) : std::nullopt;
    if (key && !value && other_text == OtherText::gives_up) return std::nullopt;
    if (!value) set_null(column, row, rows);
    values.push_back(value.value_or(0));
    progress.update(row);
  }
  return column;
}

/// `row_at` gives the table's row for each of the column's `rows`.
template <class RowAt>
KeyColumn text_column(const CsvTable& table, std::size_t index, const KeyRules& rules,
                      std::size_t rows, RowAt row_at) {
  KeyColumn column;
  Strings& strings = column.values.emplace<Strings>();
  strings.offsets.reserve(rows + 1);
  KeySpeller speller{rules};
  Progress progress = key_progress(table, rows);
  for (std::size_t row = 0; row < rows; ++row) {
    if (const auto key = speller.spell(table.cell(row_at(row), index))) {
      strings.bytes += *key;
    } else {
      set_null(column, row, rows);
    }
    strings.offsets.push_back(std::ssize(strings.bytes));
    progress.update(row);
  }
  return column;
}

bool fits_32_bits(const KeyColumn& column) {
  return std::ranges::all_of(std::get<Integers>(column.values),
                             [](std::int64_t value) { return std::in_range<std::int32_t>(value); });
}

void narrow(KeyColumn& column) {
  const auto& values = std::get<Integers>(column.values);
  column.values = std::vector<std::int32_t>(values.begin(), values.end());
}

std::pair<KeyColumn, KeyColumn> column_pair(const KeyedTable& left, const KeyedTable& right,
                                            std::size_t key, const KeyRules& rules) {
  const auto integers = [&](const KeyedTable& side, OtherText other_text) {
    return integer_column(side.table, side.key_columns[key], rules, other_text);
  };
  const auto text = [&](const KeyedTable& side) {
    return text_column(side.table, side.key_columns[key], rules, side.table.row_count(),
                       std::identity{});
  };
  auto right_keys = integers(right, OtherText::gives_up);
  auto left_keys = right_keys ? integers(left, OtherText::is_null) : std::nullopt;
  if (!left_keys || !right_keys) return {text(left), text(right)};
  if (fits_32_bits(*left_keys) && fits_32_bits(*right_keys)) {
    narrow(*left_keys);
    narrow(*right_keys);
  }
  return {std::move(*left_keys), std::move(*right_keys)};
}

HostColumn host_column(const Strings& strings, HostValidity validity) {
  return {strings.offsets, strings.bytes, validity};
}

template <class Integer>
HostColumn host_column(const std::vector<Integer>& values, HostValidity validity) {
  return {values, validity};
}

}  // namespace

HostKeys view_of(const KeyColumns& columns) {
  std::vector<HostColumn> views;
  for (const KeyColumn& column : columns) {
    const HostValidity bits{column.validity.empty() ? nullptr : column.validity.data()};
    views.push_back(
        std::visit([&](const auto& values) { return host_column(values, bits); }, column.values));
  }
  return views;
}

std::string describe_types(const KeyColumns& columns) {
  constexpr std::array names{"32-bit integers", "64-bit integers", "text"};
  std::string list;
  for (const KeyColumn& column : columns) {
    list.append(list.empty() ? "" : ", ").append(names.at(column.values.index()));
  }
  return list;
}

JoinKeys prepare_keys(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules) {
  JoinKeys keys;
  for (std::size_t key = 0; key < left.key_columns.size(); ++key) {
    auto [left_column, right_column] = column_pair(left, right, key, rules);
    keys.left.push_back(std::move(left_column));
    keys.right.push_back(std::move(right_column));
  }
  return keys;
}

KeyColumns spell_keys(const KeyedTable& side, std::span<const RowId> rows, const KeyRules& rules) {
  KeyColumns columns;
  for (const std::size_t index : side.key_columns) {
    columns.push_back(
        text_column(side.table, index, rules, rows.size(), [&](std::size_t i) { return rows[i]; }));
  }
  return columns;
}

}  // namespace clrt::tool
