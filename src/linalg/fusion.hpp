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
/// reductions, and a finish that runs the statements. Expressions become macros in their source.
/// All checks are made before the first launch. It refers to its arguments until `finish` returns.
class Fusion {
 public:
  /// `result` is the vector that the pass writes, or null.
  Fusion(Queue& queue, std::string_view operation, const RawView* result, Statements statements);

  /// OpenCL C, in the pass, for element `i` of an input, for a coefficient, and for storing
  /// `result`.
  std::string input(const RawView& view);
  std::string coefficient(const Expression& expression);
  std::string store();

  /// Of the vectors named so far.
  std::size_t length() const noexcept { return length_.value_or(0); }
  bool has_sums() const noexcept { return sums_ != 0; }

  /// Launches the kernel `name` of `file` with enough groups for `tiles`, or fewer that stride.
  /// `arguments` stand between its partial sums and its operands.
  void pass(std::string_view file, std::string_view name, std::string macros, std::size_t tiles,
            std::initializer_list<Argument> arguments);
  void finish();

 private:
  std::string translate(const Terms& terms, Operands& operands, bool may_reduce);
  std::string reduction(const Term& term);
  std::string reduced_element(const RawView& view);
  void check_type(const RawView& view);
  void launch(std::string_view file, std::string_view name, std::string macros, std::size_t groups,
              const Operands& operands, std::initializer_list<Argument> arguments);

  Queue& queue_;
  const std::string_view operation_;
  const RawView* const result_;
  const StepGuard step_;
  std::optional<std::size_t> real_bytes_;
  std::optional<std::size_t> length_;

  Operands pass_operands_;
  std::string accumulate_;
  std::size_t sums_ = 0;
  std::size_t groups_ = 0;
  RawView partials_;

  Operands finish_operands_;
  std::string statements_;
};

}  // namespace clrt::detail
