#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "codegen/glue.hpp"
#include "linalg/postfix.hpp"

namespace clrt::detail {

/// One operation of this layer: a pass over vectors that also sums the statements' reductions, and
/// then the statements. It writes the glue of linalg/finish.cl. All checks are made before the
/// first launch. It refers to its arguments until it has run.
class Fusion {
 public:
  struct Pass {
    std::string_view file;
    std::string_view kernel;
    std::size_t tile;
    std::size_t tiles;  ///< Each gets a group, or fewer groups stride over them.
  };

  /// `result` is the vector that the pass writes, or null.
  Fusion(Queue& queue, std::string_view operation, const RawView* result, Statements statements);

  /// What an element-wise pass computes each element of `result` from.
  Value element(const RawView& view);
  Value coefficient(const Expression& expression);
  void run_elementwise(Value computed = {});

  /// `arguments` are the pass's own, which stand between FUSION and INPUTS.
  void run(const Pass& pass, std::initializer_list<Argument> arguments);

 private:
  /// A vector or a scalar among the kernel's parameters.
  struct Array {
    const RawView* view;
    Value parameter;
    Value assigned;  ///< What the statements so far have set a scalar to.
  };
  struct Reduction {
    Value sums;   ///< One for a dot product, and three for a norm.
    Value first;  ///< An element.
    Value second;
  };

  void write_statements();
  void write_accumulate();
  Value evaluate(std::span<const Term> terms, bool in_statement);
  Value number(double value);
  Value reduce(const Term& term);
  Array& scalar(const RawView& view);
  Array& array(const RawView& view, std::string_view hint);

  Queue& queue_;
  const std::string_view operation_;
  const RawView* const result_;
  const Statements statements_;
  const StepGuard step_;
  const ColumnType real_;
  std::optional<std::size_t> length_;
  std::uint32_t sums_ = 0;

  Graph graph_;
  Glue glue_{graph_};
  std::pmr::vector<Array> arrays_{graph_.memory()};
  std::pmr::vector<Reduction> reductions_{graph_.memory()};
  std::pmr::vector<Value> stack_{graph_.memory()};
};

}  // namespace clrt::detail
