#include "tool/join/keys/spelling.hpp"

#include <algorithm>

#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {

std::optional<std::string_view> KeySpeller::spell(std::string_view cell) {
  const Loosening& loosening = rules_.loosening;
  std::string_view text = cell;
  if (loosening.normalize) text = spelling_ = normalize(text);
  if (loosening.trim) text = trim(text);
  if (is_null(cell) || is_null(text)) return std::nullopt;
  if (loosening.number) {
    if (auto number = canonical_number(trim(text))) return spelling_ = std::move(*number);
  }
  if (loosening.ignore_case) return spelling_ = fold_case(text);
  return text;
}

bool KeySpeller::is_null(std::string_view cell) const {
  const auto& tokens = rules_.null_tokens;
  return cell.empty() || std::find(tokens.begin(), tokens.end(), cell) != tokens.end();
}

}  // namespace clrt::tool
