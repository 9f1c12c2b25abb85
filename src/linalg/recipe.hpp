// One operation of this layer, without its values. A solver makes the same few again and again, so
// these few bytes find the kernel, and the graph is built only to compile it.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "clrt/linalg/expression.hpp"
#include "codegen/glue.hpp"

namespace clrt::detail {

struct Recipe {
  /// A parameter of the kernel.
  enum class Operand : std::uint8_t { number, input, output };

  /// A Term, with operands in place of its views. Outside a statement, `dot` is a vector's element.
  struct Word {
    const char* symbol;
    std::uint32_t kind;
    std::uint16_t first;
    std::uint16_t second;
  };
  /// As an operand of a reduction: the element that the pass has just made.
  static constexpr std::uint16_t result = UINT16_MAX;

  explicit Recipe(std::pmr::memory_resource* memory)
      : operands(memory), statements(memory), compute(memory) {}

  void append_key(std::pmr::string& key) const;
  /// The glue of linalg/finish.cl and linalg/elementwise.cl, whose parameters are the operands.
  Glue glue(Graph& graph, ColumnType real) const;

  std::pmr::vector<Operand> operands;
  std::pmr::vector<Word> statements;  ///< In postfix order.
  /// Of an element-wise pass: each element of its vector, which is in its last word, a `set`.
  std::pmr::vector<Word> compute;
};

}  // namespace clrt::detail
