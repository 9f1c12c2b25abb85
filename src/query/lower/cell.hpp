#pragma once

#include <memory>

#include "codegen/graph.hpp"
#include "query/table/stored.hpp"

namespace clrt::detail {

namespace ty {
inline constexpr ClType wide{"Wide"};
inline constexpr ClType text{"Text"};
}  // namespace ty

/// One column's value in one row of a generated kernel. Under a null, `value` is anything.
/// A string is a code, if there is a `dictionary`, and otherwise a span of `text`.
struct Cell {
  Type type;
  Value value;
  Value valid;
  std::shared_ptr<const Dictionary> dictionary;
  View<const char> text;
  Origin origin;
  /// The column that it is, if that is read at the pipeline's own row.
  std::shared_ptr<const Stored> stored;

  explicit operator bool() const noexcept { return !value.empty(); }
  Graph& graph() const noexcept { return value.graph(); }
  bool may_be_null() const noexcept { return !valid.is_true(); }
};

/// A value, and whether it is right.
struct Checked {
  Value value;
  Value fits;
};

/// How a kernel holds anything but a dictionary's code.
inline ClType held_as(const Type& type) noexcept {
  if (type.kind() == Kind::boolean) return ty::boolean;
  if (type.kind() == Kind::string) return ty::u64;
  return is_wide(type) ? ty::wide : cl_type(type.number());
}

inline bool is_span(const Cell& cell) noexcept {
  return cell.type.kind() == Kind::string && !cell.dictionary;
}

inline Cell null_cell(Graph& graph, const Type& type) {
  return {type, graph.constant(held_as(type), 0), graph.truth(false)};
}

/// Whether a condition is true, and not null.
inline Value holds(const Cell& condition) {
  return condition.valid & condition.value.as(ty::boolean);
}

}  // namespace clrt::detail
