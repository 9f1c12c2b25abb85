#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/primitives/select.hpp"
#include "codegen/glue.hpp"

namespace clrt::detail {

/// A user's predicate, as the glue of primitives/select.cl.
class Predicate {
 public:
  /// Throws InvalidArgument or Unsupported if the inputs cannot be used. Uploads any text.
  Predicate(Queue& queue, std::string_view text, const std::vector<NamedInput>& inputs);

  std::size_t rows() const noexcept { return rows_; }
  const Glue& glue() const noexcept { return glue_; }

 private:
  static std::size_t check(const Queue& queue, const std::vector<NamedInput>& inputs);
  Value constant(Queue& queue, const NamedInput& input);

  std::size_t rows_;
  std::string function_;  // that holds the user's expression
  Graph graph_;
  Glue glue_{graph_};
};

}  // namespace clrt::detail
