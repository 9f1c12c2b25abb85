#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "clrt/linalg/expression.hpp"
#include "linalg/operands.hpp"

namespace clrt::detail {

/// One operation of this layer, as two kernels: a pass over vectors that also sums the statements'
/// reductions, and a finish that runs the statements. Both get their expressions in the words of
/// linalg/expressions.cl. All checks are made before the first launch.
/// It refers to its arguments until `finish` returns.
class Fusion {
 public:
  /// `result` is the vector that the pass writes, or null.
  Fusion(Queue& queue, std::string_view operation, const RawView* result, Statements statements);

  /// These write, in postfix order, how an element-wise pass computes each element of `result`.
  Fusion& element(const RawView& view);
  Fusion& coefficient(const Expression& expression);
  Fusion& infix(std::string_view symbol);
  /// Launches that pass, if there is a result or a reduction.
  void pass_elementwise();

  /// Launches the kernel `name` of `file` with a group for each of `tiles`, or fewer that stride.
  /// `arguments` stand between its partial sums and its operands.
  void pass(std::string_view file, std::string_view name, std::size_t tile, std::size_t tiles,
            std::initializer_list<Argument> arguments);
  void finish();

 private:
  void translate(const Terms& terms, Operands& operands, std::string& program);
  void add_reduction(const Term& term);
  void add_element(const RawView& view, std::string& program);
  std::size_t scalar(const RawView& view, Operands& operands, Access access);
  void check_type(const RawView& view);
  void launch(std::string_view file, std::string_view name, std::size_t tile, std::size_t groups,
              std::string source, const Operands& operands,
              std::initializer_list<Argument> arguments);

  Queue& queue_;
  const std::string_view operation_;
  const RawView* const result_;
  const StepGuard step_;
  std::optional<std::size_t> real_bytes_;
  std::optional<std::size_t> length_;
  std::size_t stack_size_ = 3;

  Operands pass_operands_;
  std::string compute_;
  std::string pass_source_;  // ends in the unfinished ACCUMULATE until the pass is launched
  std::size_t sums_ = 0;
  std::size_t groups_ = 0;
  RawView partials_;

  Operands finish_operands_;
  std::string finish_source_;
};

}  // namespace clrt::detail
