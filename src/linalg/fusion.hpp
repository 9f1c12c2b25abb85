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
#include "linalg/sparse_matrix.hpp"

namespace clrt::detail {

/// One level of y = A x, whose long rows have left their sums in `pieces`.
struct Product {
  const SparseMatrix::Level& level;
  const RawView& x;
  const RawView& pieces;
  const RawView& y;
};

/// One operation of this layer: a pass over vectors that does all the statements' work on elements,
/// and then their work on scalars (see linalg/finish.cl). It refers to its arguments until it has
/// run.
class Fusion {
 public:
  Fusion(Queue& queue, std::string_view operation, const Product* product = nullptr);

  /// These write one `assign`, in postfix order.
  Fusion& element(const RawView& view);
  Fusion& coefficient(const Expression& expression);
  Fusion& infix(const char* symbol);
  Fusion& assign(const RawView& view);
  /// The last call before `run`. Once it has returned, every check has been made.
  Fusion& then(StatementSpan statements);

  void run();

 private:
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

  void add(const Term& term, bool per_element);
  Fusion& add(Term::Kind kind, std::uint32_t operand, const char* symbol = nullptr);
  void add_scalar(const RawView& view, bool per_element);
  void add_reduction(Term::Kind kind);
  std::uint32_t vector(const RawView& view);
  std::uint32_t scalar(const RawView& view);
  std::uint32_t array(const RawView& view);
  std::uint32_t new_operand(const Operand& operand);
  void check_type(const RawView& view);
  void check_length(const RawView& view);
  void settle_write(const RawView& written);
  [[noreturn]] void refuse(std::string_view problem) const;

  LibraryKernel kernel_for(std::string_view name);
  void launch(std::string_view kernel, std::size_t groups, const RawView& partials,
              const RawView& arrivals, std::initializer_list<Argument> own);
  void launch_pass(std::size_t groups, const RawView& partials, const RawView& arrivals);

  Queue& queue_;
  const std::string_view operation_;
  const Product* const product_;
  const StepGuard step_;
  std::optional<ColumnType> real_;
  std::optional<std::size_t> length_;
  std::size_t sums_ = 0;
  std::size_t results_ = 0;  // one for each `assign`
  std::size_t argument_bytes_ = 0;
  bool has_scalar_work_ = false;

  std::array<std::byte, 4096> buffer_;  // so that a usual operation needs no heap
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
  std::pmr::vector<Operand> operands_{&memory_};
  Recipe recipe_{&memory_};
};

}  // namespace clrt::detail
