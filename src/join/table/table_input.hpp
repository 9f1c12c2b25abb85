// How generated code uses a table, through the functions of join/table/direct.cl and hashed.cl.
#pragma once

#include <array>

#include "codegen/graph.hpp"
#include "join/table/layout.hpp"

namespace clrt::detail {

/// A table among a kernel's parameters, of which there may be any number. Only its layout is part
/// of the source.
class TableInput {
 public:
  enum Access { read, write };

  TableInput(Graph& graph, const Layout& layout, const RawView& memory, Access access = read);

  /// What the glue must include.
  static constexpr std::array<std::string_view, 2> files{"join/table/direct.cl",
                                                         "join/table/hashed_insert.cl"};

  /// The key's row, or no_row.
  Value find(Value key) const;
  /// The build's fault, or 0. `keys` is the array with each row's key.
  Value insert(Value key, Value row, Value keys) const;

 private:
  bool direct_;
  Value table_;
};

}  // namespace clrt::detail
