#pragma once

#include <string>
#include <vector>

namespace clrt::tool {

/// The ways in which keys may differ and still be equal. With none, they compare as exact text.
struct Loosening {
  bool trim = false;
  bool ignore_case = false;
  /// Numbers compare by value, whatever spaces surround them. Other keys remain text.
  bool number = false;

  bool operator==(const Loosening&) const = default;
};

struct KeyRules {
  /// Cells that are null, besides the empty one.
  std::vector<std::string> null_tokens;
  Loosening loosening;
};

}  // namespace clrt::tool
