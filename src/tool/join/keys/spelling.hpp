#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clrt::tool {

/// The ways in which keys may differ and still be equal. With none, they compare as exact text.
struct Loosening {
  bool trim = false;
  bool ignore_case = false;
  /// Numbers compare by value, whatever spaces surround them. Other keys remain text.
  bool number = false;
  bool normalize = false;

  bool operator==(const Loosening&) const = default;
};

struct KeyRules {
  /// Cells that are null, besides the empty one.
  std::vector<std::string> null_tokens;
  Loosening loosening;
};

/// Spells cells so that two are equal under the rules exactly if their spellings are.
class KeySpeller {
 public:
  explicit KeySpeller(KeyRules rules) : rules_(std::move(rules)) {}

  /// Nothing if the cell is null. The view lasts until the next call.
  std::optional<std::string_view> spell(std::string_view cell);

 private:
  bool is_null(std::string_view cell) const;

  KeyRules rules_;
  std::string spelling_;
};

}  // namespace clrt::tool
