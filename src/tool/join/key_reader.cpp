#include "tool/join/key_reader.hpp"

#include <algorithm>
#include <utility>

#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {

KeyReader::KeyReader(const KeyedTable& side, KeyRules rules)
    : side_(side), rules_(std::move(rules)) {}

std::optional<std::string_view> KeyReader::key(std::size_t row) {
  if (side_.key_columns.size() == 1) return spell(side_.table.cell(row, side_.key_columns[0]));

  key_.clear();
  for (const std::size_t column : side_.key_columns) {
    const auto part = spell(side_.table.cell(row, column));
    if (!part) return std::nullopt;
    // The lengths keep ("ab", "c") apart from ("a", "bc"), whatever bytes the cells hold.
    key_.append(std::to_string(part->size())).append(":").append(*part);
  }
  return key_;
}

std::optional<std::string_view> KeyReader::spell(std::string_view cell) {
  const Loosening& loosening = rules_.loosening;
  const std::string_view text = loosening.trim ? trim(cell) : cell;
  if (is_null(cell) || is_null(text)) return std::nullopt;
  if (loosening.number) {
    if (auto number = canonical_number(trim(text))) return cell_ = std::move(*number);
  }
  if (loosening.ignore_case) return cell_ = fold_case(text);
  return text;
}

bool KeyReader::is_null(std::string_view cell) const {
  const auto& tokens = rules_.null_tokens;
  return cell.empty() || std::find(tokens.begin(), tokens.end(), cell) != tokens.end();
}

}  // namespace clrt::tool
