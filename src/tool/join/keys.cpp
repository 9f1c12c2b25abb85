#include "tool/join/keys.hpp"

#include <algorithm>
#include <utility>

#include "tool/files/file_error.hpp"
#include "tool/files/progress.hpp"
#include "tool/join/key_dictionary.hpp"
#include "tool/text/number.hpp"

namespace clrt::tool {
namespace {

/// Takes only the one way to write each integer, so that equal values mean equal text.
std::optional<std::int64_t> plain_integer(std::string_view text) {
  if (text != "0" && (text.starts_with('0') || text.starts_with("-0"))) return std::nullopt;
  return parse_plain<std::int64_t>(text);
}

/// Encodes each key that is not null. Where `encode` gives nothing, the row goes to `strays`; if
/// that is null, the whole column is given up.
template <class Value, class Encode>
std::optional<KeyColumn> encode_column(const KeyedTable& side, const KeyRules& rules,
                                       std::vector<RowId>* strays, Encode encode) {
  const std::size_t row_count = side.table.row_count();
  if (row_count > max_rows) {
    throw FileError(side.table.name(), "has more than " + std::to_string(max_rows) + " rows");
  }
  std::vector<Value> values(row_count);
  std::vector<std::uint8_t> validity(row_count / 8 + 1);
  std::size_t valid_rows = 0;

  KeyReader reader{side, rules};
  Progress progress{"Preparing the keys of " + side.table.name(), row_count};
  for (RowId row = 0; row < row_count; ++row) {
    progress.update(row);
    const auto key = reader.key(row);
    if (!key) continue;
    if (const auto value = encode(*key)) {
      values[row] = static_cast<Value>(*value);
      validity[row / 8] |= static_cast<std::uint8_t>(1U << row % 8);
      ++valid_rows;
    } else if (strays != nullptr) {
      strays->push_back(row);
    } else {
      return std::nullopt;
    }
  }
  if (valid_rows == row_count) validity.clear();
  return KeyColumn{std::move(values), std::move(validity)};
}

bool fits_32_bits(const KeyColumn& column) {
  const auto& values = std::get<std::vector<std::int64_t>>(column.values);
  return std::all_of(values.begin(), values.end(),
                     [](std::int64_t value) { return std::in_range<std::int32_t>(value); });
}

void narrow(KeyColumn& column) {
  const auto& values = std::get<std::vector<std::int64_t>>(column.values);
  column.values = std::vector<std::int32_t>(values.begin(), values.end());
}

std::optional<JoinKeys> integer_keys(const KeyedTable& left, const KeyedTable& right,
                                     const KeyRules& rules) {
  auto right_keys = encode_column<std::int64_t>(right, rules, nullptr, plain_integer);
  if (!right_keys) return std::nullopt;

  JoinKeys keys{.right = std::move(*right_keys), .encoding = "64-bit integers"};
  keys.left = encode_column<std::int64_t>(left, rules, &keys.strays, plain_integer).value();
  if (fits_32_bits(keys.left) && fits_32_bits(keys.right)) {
    narrow(keys.left);
    narrow(keys.right);
    keys.encoding = "32-bit integers";
  }
  return keys;
}

JoinKeys dictionary_keys(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules) {
  KeyDictionary dictionary{right.table.row_count()};
  const auto insert = [&](std::string_view key) { return std::optional{dictionary.insert(key)}; };
  const auto find = [&](std::string_view key) { return dictionary.find(key); };

  JoinKeys keys{.encoding = "dictionary ids"};
  keys.right = encode_column<std::int32_t>(right, rules, nullptr, insert).value();
  keys.left = encode_column<std::int32_t>(left, rules, &keys.strays, find).value();
  return keys;
}

}  // namespace

HostColumn KeyColumn::view() const {
  const HostValidity bits{validity.empty() ? nullptr : validity.data()};
  return std::visit([&](const auto& numbers) { return HostColumn{numbers, bits}; }, values);
}

JoinKeys prepare_keys(const KeyedTable& left, const KeyedTable& right, const KeyRules& rules) {
  if (auto keys = integer_keys(left, right, rules)) return std::move(*keys);
  return dictionary_keys(left, right, rules);
}

}  // namespace clrt::tool
