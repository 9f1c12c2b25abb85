// An operation of this layer that has passed every check, and the two ways to run it.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "flow/grid_body.hpp"
#include "linalg/recipe.hpp"
#include "linalg/sparse_matrix.hpp"

namespace clrt::detail {

/// One level of y = A x, whose long rows have left their sums in `pieces`.
struct Product {
  const SparseMatrix::Level& level;
  const RawView& x;
  const RawView& pieces;
  const RawView& y;
};

/// A pass over vectors that does all the statements' work on elements, and then their work on
/// scalars. It refers to its caller's arguments.
struct Operation {
  /// A view, or else a number.
  struct Operand {
    const RawView* view;
    const double* number;
    bool is_vector = false;
    bool is_scalar = false;
    bool is_coefficient = false;  // a scalar that the pass reads
    bool is_set = false;
    bool is_assigned = false;
  };

  Operation(const Product* its_product, std::pmr::memory_resource* memory)
      : product(its_product), operands(memory), recipe(memory) {}

  /// Each tile gets a group, or fewer groups stride over them.
  std::size_t groups() const noexcept;

  /// As one launch or two: see linalg/finish.cl.
  void launch(Queue& queue, const StepGuard& step) const;
  /// As a pass of the kernel that runs the body's steps: see linalg/resident.cl.
  void hold(GridBody& body) const;

  const Product* product;  // or null
  std::size_t length = 0;
  bool has_scalar_work = false;
  std::pmr::vector<Operand> operands;
  Recipe recipe;
};

/// Of a kernel's room for parameters, what is not for operands.
inline constexpr std::size_t own_argument_bytes = 160;

}  // namespace clrt::detail
