#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "codegen/kernel_cache.hpp"
#include "linalg/postfix.hpp"
#include "linalg/recipe.hpp"

namespace clrt::detail {

/// One operation of this layer: a pass over vectors that also sums the statements' reductions, and
/// then the statements (see linalg/finish.cl). All checks are made before the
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

  /// These write, in postfix order, how an element-wise pass computes each element of `result`.
  Fusion& element(const RawView& view);
  Fusion& coefficient(const Expression& expression);
  Fusion& infix(const char* symbol);
  void run_elementwise();

  /// `arguments` are the pass's own, which stand between FUSION and INPUTS.
  void run(const Pass& pass, std::initializer_list<Argument> arguments);

 private:
  /// A view, or else a number.
  struct Operand {
    const RawView* view;
    const double* number;
  };

  Recipe::Word translate(const Term& term);
  std::uint16_t reduced(const RawView& view);
  std::uint16_t vector(const RawView& view);
  std::uint16_t scalar(const RawView& view);
  std::uint16_t array(const RawView& view);
  std::uint16_t add(Operand operand, Recipe::Operand kind);
  void check_type(const RawView& view);
  LibraryKernel kernel_for(const Pass& pass, std::string_view name);

  Queue& queue_;
  const std::string_view operation_;
  const RawView* const result_;
  const StepGuard step_;
  std::optional<ColumnType> real_;
  std::optional<std::size_t> length_;
  std::size_t sums_ = 0;

  std::array<std::byte, 4096> buffer_;  // so that a usual operation needs no heap
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
  std::pmr::vector<Operand> operands_{&memory_};
  Recipe recipe_{&memory_};
};

}  // namespace clrt::detail
