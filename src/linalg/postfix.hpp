#pragma once

#include <utility>
#include <vector>

#include "clrt/linalg/expression.hpp"
#include "clrt/runtime/error.hpp"

namespace clrt::detail {

using Terms = std::vector<Term>;

/// The way into Expression, Condition and Statement, which befriend it.
struct Postfix {
  /// Every operator must find its operands.
  template <class Public>
  static auto& terms(Public& object) {
    if (object.terms_.empty()) throw InvalidArgument("use an expression", "it has been moved from");
    return object.terms_;
  }

  /// `terms`, followed by `last`.
  template <class Public>
  static Public make(Terms&& terms, Term&& last) {
    Public object;
    object.terms_ = std::move(terms);
    object.terms_.push_back(std::move(last));
    return object;
  }
};

}  // namespace clrt::detail
