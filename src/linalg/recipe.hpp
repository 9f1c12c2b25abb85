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

  /// A Term, with an operand in place of its number or its view.
  struct Word {
    const char* symbol;
    std::uint32_t kind;
    std::uint32_t operand;
  };
  /// As the operand of a vector: the row's product, which a `multiply` has just made.
  static constexpr std::uint32_t product = UINT32_MAX;

  explicit Recipe(std::pmr::memory_resource* memory) : operands(memory), words(memory) {}

  void append_key(std::pmr::string& key) const;
  /// The glue of linalg/finish.cl, whose parameters are the operands.
  Glue glue(Graph& graph, ColumnType real) const;

  std::pmr::vector<Operand> operands;
  std::pmr::vector<Word> words;  ///< The statements, in postfix order.
};

}  // namespace clrt::detail
