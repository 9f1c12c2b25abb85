// What the tests with literal values share. They compare values as a table prints them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "support/device_test.hpp"

namespace clrt::test {

template <class T>
using Nullable = std::vector<std::optional<T>>;
using Texts = std::vector<std::string>;
constexpr std::nullopt_t none = std::nullopt;

/// Each row, with spaces between its values.
inline Texts rows_of(const query::Table& table) {
  Texts rows(table.size());
  for (const query::Field& field : table.fields()) {
    const auto values = field.values<std::optional<std::string>>();
    const char* gap = &field == &table.fields().front() ? "" : " ";
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row] += gap + values[row].value_or("null");
  }
  return rows;
}

inline Texts sorted_rows_of(const query::Table& table) {
  Texts rows = rows_of(table);
  std::ranges::sort(rows);
  return rows;
}

/// The type and the values, as in "int32: 1, null".
inline std::string summary_of(const query::Field& field) {
  std::string text = to_string(field.type());
  const char* gap = ": ";
  for (const std::string& value : rows_of({field})) text += std::exchange(gap, ", ") + value;
  return text;
}

/// The stored form of a decimal that has these digits.
inline query::Decimal128 units_of(std::string_view digits) {
  __extension__ __int128 units = 0;
  for (const char digit : digits.substr(digits.starts_with('-')))
    units = 10 * units + (digit - '0');
  if (digits.starts_with('-')) units = -units;
  return {static_cast<std::uint64_t>(units), static_cast<std::int64_t>(units >> 64U)};
}

/// Runs all the expressions in one query, and checks the summary of each.
inline void expect_columns(Queue& queue, const query::Table& table,
                           const std::vector<std::pair<query::Expr, std::string>>& cases) {
  std::vector<query::Expr> columns;
  columns.reserve(cases.size());
  for (const auto& one : cases) columns.push_back(one.first.as(std::to_string(columns.size())));
  const query::Table result = from(table).select(columns).run(queue);
  for (std::size_t i = 0; i < cases.size(); ++i)
    EXPECT_EQ(summary_of(result.fields()[i]), cases[i].second) << to_string(cases[i].first);
}

inline std::string error_of_running(Queue& queue, const query::Query& query) {
  return error_of<InvalidArgument>([&] { query.run(queue); });
}

}  // namespace clrt::test
