// Device scalars, sparse matrices and solvers, of CLRT_FLOAT32 or CLRT_FLOAT64.
#ifndef CLRT_C_API_LINALG_H
#define CLRT_C_API_LINALG_H

#include "clrt/c_api/flow.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using,readability-identifier-naming)

typedef struct clrt_matrix clrt_matrix;

// Statements are an array of terms in postfix order, which these macros write as nested calls:
//
//     const clrt_term terms[] = {
//         CLRT_APPLY("set", CLRT_SCALAR(norm), CLRT_APPLY("nrm2", CLRT_VECTOR(x))),
//         CLRT_APPLY("stop_if", CLRT_APPLY("<", CLRT_SCALAR(norm), CLRT_NUMBER(1e-9)))};
//
// A function has its name in clrt/linalg/expression.hpp, but that the unary minus is "negate".

typedef struct clrt_term {
  char function[16];
  const clrt_buffer* buffer;
  double number;
} clrt_term;

// clang-format off
#define CLRT_NUMBER(value) {"number", NULL, value}
/// A buffer of one element, such as a step log's record.
#define CLRT_SCALAR(buffer) {"scalar", buffer, 0}
#define CLRT_VECTOR(buffer) {"vector", buffer, 0}
#define CLRT_APPLY(function, ...) __VA_ARGS__, {function, NULL, 0}
// clang-format on

/// Runs statements of at most 10,000 terms. Like `clrt_multiply`, it may be part of a loop's step.
clrt_status clrt_evaluate(clrt_queue* queue, const clrt_term* statements, size_t term_count);

// Matrices. Indices are all CLRT_INT32 or all CLRT_INT64, and count from `base`: 0 or 1.

/// An array in host memory.
typedef struct clrt_array {
  const void* data;
  size_t size;
  clrt_type type;
} clrt_array;

/// These two copy the arrays. All three block.
clrt_status clrt_matrix_from_csr(clrt_queue* queue, size_t rows, size_t columns,
                                 clrt_array row_offsets, clrt_array column_indices,
                                 clrt_array values, int base, clrt_matrix** matrix);
clrt_status clrt_matrix_from_triplets(clrt_queue* queue, size_t rows, size_t columns,
                                      clrt_array row_indices, clrt_array column_indices,
                                      clrt_array values, int base, clrt_matrix** matrix);
/// The values stay where they are, and each use takes what they hold by then.
clrt_status clrt_matrix_over(clrt_queue* queue, size_t rows, size_t columns,
                             const clrt_buffer* row_offsets, const clrt_buffer* column_indices,
                             const clrt_buffer* values, int base, clrt_matrix** matrix);
void clrt_matrix_release(clrt_matrix* matrix);

/// y = A x, and then the statements, if there are any.
clrt_status clrt_multiply(clrt_queue* queue, const clrt_matrix* a, const clrt_buffer* x,
                          clrt_buffer* y, const clrt_term* statements, size_t term_count);

// Solvers

typedef int32_t clrt_preconditioner;
enum { CLRT_PRECONDITIONER_NONE, CLRT_PRECONDITIONER_JACOBI };

typedef struct clrt_solve_options {
  size_t struct_size;
  double tolerance;    ///< By default 1e-8, or 1e-5 in float.
  uint64_t max_steps;  ///< By default, ten times the number of rows, and at least 1000.
  clrt_preconditioner preconditioner;
  clrt_wait wait;
  double timeout_seconds;
  /// As a loop's: anything but 0 from it cancels the solve.
  int (*progress)(uint64_t steps, double residual, void* user);
  void* user;
  /// Gets as many as fit of the residuals at the start and after each step.
  double* history;
  size_t history_size;
} clrt_solve_options;

typedef int32_t clrt_solve_end;
enum {
  CLRT_SOLVE_CONVERGED,
  CLRT_SOLVE_STAGNATED,
  CLRT_SOLVE_BREAKDOWN,
  CLRT_SOLVE_STEP_LIMIT,
  CLRT_SOLVE_TIMEOUT,
  CLRT_SOLVE_CANCELLED
};

typedef int32_t clrt_breakdown;
enum {
  CLRT_BREAKDOWN_NONE,
  CLRT_BREAKDOWN_NOT_FINITE,
  CLRT_BREAKDOWN_CURVATURE,
  CLRT_BREAKDOWN_RHO,
  CLRT_BREAKDOWN_ALPHA,
  CLRT_BREAKDOWN_OMEGA
};

typedef struct clrt_solve_result {
  clrt_solve_end end;
  clrt_breakdown breakdown;
  uint64_t steps;
  double residual;
  double scaled_residual;
} clrt_solve_result;

/// Both solve A x = b, starting from what x holds, and block. A solve that does not converge still
/// gives CLRT_OK.
clrt_status clrt_conjugate_gradients(clrt_queue* queue, const clrt_matrix* a, const clrt_buffer* b,
                                     clrt_buffer* x, clrt_solve_result* result,
                                     const clrt_solve_options* options);
clrt_status clrt_bicgstab(clrt_queue* queue, const clrt_matrix* a, const clrt_buffer* b,
                          clrt_buffer* x, clrt_solve_result* result,
                          const clrt_solve_options* options);

// NOLINTEND(modernize-use-using,readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
