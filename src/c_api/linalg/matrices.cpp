// Matrices, their products and their solvers.
#include <algorithm>
#include <span>
#include <variant>

#include "c_api/linalg/statements.hpp"
#include "clrt/linalg/bicgstab.hpp"
#include "clrt/linalg/conjugate_gradients.hpp"
#include "runtime/base/text.hpp"

using namespace clrt;
using namespace clrt::c_api;

struct clrt_matrix {  // NOLINT(readability-identifier-naming)
  std::variant<CsrMatrix<float>, CsrMatrix<double>> typed;
};

namespace {

template <class T>
void require_type(ColumnType type, std::string_view parameter) {
  if (type == detail::number_type<T>()) return;
  refuse(detail::concat("'", parameter, "' is ", to_string(type), ", and the matrix is ",
                        to_string(detail::number_type<T>())));
}

template <class T>
View<const T> input_as(const clrt_buffer* buffer, std::string_view parameter) {
  require_type<T>(required(buffer, parameter).type, parameter);
  return View<const T>{buffer->view};
}

template <class T>
View<T> output_as(const clrt_buffer* buffer, std::string_view parameter) {
  require_type<T>(required(buffer, parameter).type, parameter);
  return View<T>{writable(buffer, parameter)};
}

ColumnType element_of(const clrt_array& array) { return column_type(array.type); }
ColumnType element_of(const clrt_buffer& buffer) { return buffer.type; }

template <class T>
std::span<const T> typed(const clrt_array& array) {
  if (array.data == nullptr && array.size != 0) refuse("a host array is null");
  return {static_cast<const T*>(array.data), array.size};
}

template <class T>
View<const T> typed(const clrt_buffer& buffer) {
  return View<const T>{buffer.view};
}

/// Calls `make` with the three arrays as spans or views of their types, and with the base.
template <class Array, class Make>
clrt_matrix matrix_of(const Array& rows, const Array& columns, const Array& values, int base,
                      const Make& make) {
  using enum ColumnType;
  const ColumnType index = element_of(rows);
  const ColumnType real = element_of(values);
  if (index != element_of(columns) || (index != int32 && index != int64)) {
    refuse(detail::concat("a matrix's indices are all int32 or all int64, and not ",
                          to_string(index), " and ", to_string(element_of(columns))));
  }
  if (!detail::is_floating(real)) refuse("a matrix's values cannot be " + to_string(real));
  const IndexBase first = enumerator(base, "base of indices", 0, {IndexBase::zero, IndexBase::one});

  const auto with = [&]<class Index>(Index /*type*/) -> clrt_matrix {
    const auto down = typed<Index>(rows);
    const auto across = typed<Index>(columns);
    if (real == float32) return {make(down, across, typed<float>(values), first)};
    return {make(down, across, typed<double>(values), first)};
  };
  return index == int32 ? with(std::int32_t{}) : with(std::int64_t{});
}

clrt_solve_end solve_end(SolveEnd end) {
  switch (end) {
      // clang-format off
    case SolveEnd::converged:  return CLRT_SOLVE_CONVERGED;
    case SolveEnd::stagnated:  return CLRT_SOLVE_STAGNATED;
    case SolveEnd::breakdown:  return CLRT_SOLVE_BREAKDOWN;
    case SolveEnd::step_limit: return CLRT_SOLVE_STEP_LIMIT;
    case SolveEnd::timeout:    return CLRT_SOLVE_TIMEOUT;
    case SolveEnd::cancelled:  break;
      // clang-format on
  }
  return CLRT_SOLVE_CANCELLED;
}

clrt_breakdown breakdown_of(Breakdown breakdown) {
  switch (breakdown) {
      // clang-format off
    case Breakdown::not_finite: return CLRT_BREAKDOWN_NOT_FINITE;
    case Breakdown::curvature:  return CLRT_BREAKDOWN_CURVATURE;
    case Breakdown::rho:        return CLRT_BREAKDOWN_RHO;
    case Breakdown::alpha:      return CLRT_BREAKDOWN_ALPHA;
    case Breakdown::omega:      return CLRT_BREAKDOWN_OMEGA;
    case Breakdown::none:       break;
      // clang-format on
  }
  return CLRT_BREAKDOWN_NONE;
}

SolveOptions solve_options(const clrt_solve_options& given, std::atomic<bool>& cancel) {
  SolveOptions chosen{.preconditioner = enumerator(given.preconditioner, "clrt_preconditioner",
                                                   CLRT_PRECONDITIONER_NONE,
                                                   {Preconditioner::none, Preconditioner::jacobi}),
                      .timeout = timeout_of(given.timeout_seconds),
                      .cancel = &cancel,
                      .wait = wait_of(given.wait)};
  if (given.tolerance != 0) chosen.tolerance = given.tolerance;
  if (given.max_steps != 0) chosen.max_steps = given.max_steps;
  if (given.progress != nullptr) {
    chosen.progress = [&](std::uint64_t steps, double residual) {
      if (given.progress(steps, residual, given.user) != 0) cancel = true;
    };
  }
  return chosen;
}

template <class Method>
clrt_status solve_by(const Method& method, clrt_queue* queue, const clrt_matrix* a,
                     const clrt_buffer* b, clrt_buffer* x, clrt_solve_result* result,
                     const clrt_solve_options* options) {
  return status_of([&] {
    required(result, "result");
    const clrt_solve_options given = options_or_defaults(options);
    if (given.history_size != 0) required(given.history, "history");
    std::atomic<bool> cancel = false;
    const SolveResult solved = std::visit(
        [&]<class T>(const CsrMatrix<T>& matrix) {
          return method(required(queue, "queue"), matrix, input_as<T>(b, "b"), output_as<T>(x, "x"),
                        solve_options(given, cancel));
        },
        required(a, "a").typed);
    std::copy_n(solved.history.begin(), std::min(solved.history.size(), given.history_size),
                given.history);
    *result = {solve_end(solved.end), breakdown_of(solved.breakdown), solved.steps, solved.residual,
               solved.scaled_residual};
  });
}

}  // namespace

clrt_status clrt_matrix_from_csr(clrt_queue* queue, size_t rows, size_t columns,
                                 clrt_array row_offsets, clrt_array column_indices,
                                 clrt_array values, int base, clrt_matrix** matrix) {
  const auto make = [&]<class T>(auto offsets, auto indices, std::span<const T> reals,
                                 IndexBase first) {
    return CsrMatrix<T>::from_csr(required(queue, "queue"), rows, columns, offsets, indices, reals,
                                  first);
  };
  return create(matrix, "matrix",
                [&] { return matrix_of(row_offsets, column_indices, values, base, make); });
}

clrt_status clrt_matrix_from_triplets(clrt_queue* queue, size_t rows, size_t columns,
                                      clrt_array row_indices, clrt_array column_indices,
                                      clrt_array values, int base, clrt_matrix** matrix) {
  const auto make = [&]<class T>(auto down, auto across, std::span<const T> reals,
                                 IndexBase first) {
    return CsrMatrix<T>::from_triplets(required(queue, "queue"), rows, columns, down, across, reals,
                                       first);
  };
  return create(matrix, "matrix",
                [&] { return matrix_of(row_indices, column_indices, values, base, make); });
}

clrt_status clrt_matrix_over(clrt_queue* queue, size_t rows, size_t columns,
                             const clrt_buffer* row_offsets, const clrt_buffer* column_indices,
                             const clrt_buffer* values, int base, clrt_matrix** matrix) {
  const auto make = [&]<class T>(const auto& offsets, const auto& indices,
                                 const View<const T>& reals, IndexBase first) {
    return CsrMatrix<T>::over(required(queue, "queue"), rows, columns, offsets, indices, reals,
                              first);
  };
  return create(matrix, "matrix", [&] {
    return matrix_of(required(row_offsets, "row_offsets"),
                     required(column_indices, "column_indices"), required(values, "values"), base,
                     make);
  });
}

void clrt_matrix_release(clrt_matrix* matrix) { delete matrix; }

clrt_status clrt_multiply(clrt_queue* queue, const clrt_matrix* a, const clrt_buffer* x,
                          clrt_buffer* y, const clrt_term* statements, size_t term_count) {
  const auto product = [&]<class T>(const CsrMatrix<T>& matrix) {
    multiply(required(queue, "queue"), matrix, input_as<T>(x, "x"), output_as<T>(y, "y"),
             statements_of(statements, term_count));
  };
  return status_of([&] { std::visit(product, required(a, "a").typed); });
}

clrt_status clrt_conjugate_gradients(clrt_queue* queue, const clrt_matrix* a, const clrt_buffer* b,
                                     clrt_buffer* x, clrt_solve_result* result,
                                     const clrt_solve_options* options) {
  const auto method = [](auto&&... arguments) { return conjugate_gradients(arguments...); };
  return solve_by(method, queue, a, b, x, result, options);
}

clrt_status clrt_bicgstab(clrt_queue* queue, const clrt_matrix* a, const clrt_buffer* b,
                          clrt_buffer* x, clrt_solve_result* result,
                          const clrt_solve_options* options) {
  const auto method = [](auto&&... arguments) { return bicgstab(arguments...); };
  return solve_by(method, queue, a, b, x, result, options);
}
