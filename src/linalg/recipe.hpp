// One operation of this layer, or a step of several, without its values. A solver makes the same
// few again and again, so these few bytes find the kernel, and the graph is built only to compile
// it.
#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "clrt/linalg/expression.hpp"
#include "codegen/kernel_cache.hpp"

namespace clrt::detail {

struct Recipe {
  static constexpr std::size_t vector_tile = 1024;

  /// A parameter of the kernel. Those from `count` on are for linalg/resident.cl.
  enum class Operand : std::uint8_t {
    number,
    input,
    output,
    count,
    blocks,
    row_ends,
    columns,
    scalar,
    set_scalar,
    records,
  };

  /// A Term, with an operand in place of its number or its view.
  struct Word {
    const char* symbol;
    std::uint32_t kind;
    std::uint32_t operand;
  };
  /// As the operand of a vector: the row's product, which a `multiply` has just made.
  static constexpr std::uint32_t product = UINT32_MAX;

  /// One operation of a step. It has the operands for `Pass` in linalg/operands.cl.
  struct Pass {
    static constexpr std::uint32_t none = UINT32_MAX;

    std::uint32_t end_of_words;
    std::uint32_t sums;
    std::uint32_t groups;
    std::uint32_t size = none;  // or else `product`
    std::array<std::uint32_t, 9> product{};
  };

  explicit Recipe(std::pmr::memory_resource* memory)
      : operands(memory), words(memory), passes(memory) {}

  /// A kernel of `file`, whose last parameters are the operands.
  LibraryKernel kernel(const Queue& queue, std::string_view file, std::string_view name) const;

  std::pmr::vector<Operand> operands;
  std::pmr::vector<Word> words;   ///< The statements, in postfix order.
  std::pmr::vector<Pass> passes;  ///< Empty for one operation.

  ColumnType real = ColumnType::float32;
  /// The most in any pass.
  std::size_t sums = 0;
  std::size_t results = 0;  ///< One for each `assign`.
  std::size_t product_tile = vector_tile;
};

}  // namespace clrt::detail
