// A C99 program written against libclrt 0.2, with the type of each function that release added, its
// constants and its structures. NEVER EDIT IT: if it stops building or passing, the library has
// broken its promise of compatibility. A later release gets a file of its own.
#undef NDEBUG
#include <assert.h>
#include <clrt/arrow/abi.h>
#include <clrt/c_api/cuda.h>
#include <clrt/c_api/flow.h>
#include <clrt/c_api/join.h>
#include <clrt/c_api/linalg.h>
#include <clrt/c_api/query.h>
#include <clrt/c_api/runtime.h>
#include <stdio.h>
#include <string.h>

// Releases do not reorder these. An array of size -1 does not compile.
#define HOLDS(name, condition) typedef char holds_##name[(condition) ? 1 : -1]
HOLDS(preconditioners, CLRT_PRECONDITIONER_NONE == 0 && CLRT_PRECONDITIONER_JACOBI == 1);
HOLDS(ends, CLRT_SOLVE_CONVERGED == 0 && CLRT_SOLVE_STAGNATED == 1 && CLRT_SOLVE_BREAKDOWN == 2 &&
                CLRT_SOLVE_STEP_LIMIT == 3 && CLRT_SOLVE_TIMEOUT == 4 && CLRT_SOLVE_CANCELLED == 5);
HOLDS(breakdowns, CLRT_BREAKDOWN_NONE == 0 && CLRT_BREAKDOWN_NOT_FINITE == 1 &&
                      CLRT_BREAKDOWN_CURVATURE == 2 && CLRT_BREAKDOWN_RHO == 3 &&
                      CLRT_BREAKDOWN_ALPHA == 4 && CLRT_BREAKDOWN_OMEGA == 5);

// A function of another type is a warning, and one that is gone does not link.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HAS(result, name, parameters) result(*const has_##name) parameters = name
HAS(clrt_type, clrt_buffer_type, (const clrt_buffer*));
HAS(clrt_status, clrt_copy, (clrt_queue*, const clrt_buffer*, clrt_buffer*));
HAS(clrt_status, clrt_step_log_create,
    (clrt_queue*, clrt_type, size_t, clrt_log_reader, void*, clrt_step_log**));
HAS(clrt_status, clrt_step_log_record, (clrt_step_log*, const clrt_step*, clrt_buffer**));
HAS(void, clrt_step_log_release, (clrt_step_log*));
HAS(clrt_status, clrt_cuda_buffer_create, (const clrt_context*, clrt_type, size_t, clrt_buffer**));
HAS(clrt_status, clrt_cuda_pointer, (const clrt_buffer*, void**));
HAS(clrt_status, clrt_take_from_cuda, (clrt_queue*, const clrt_buffer*, struct CUstream_st*));
HAS(clrt_status, clrt_give_to_cuda, (clrt_queue*, const clrt_buffer*));
HAS(clrt_status, clrt_evaluate, (clrt_queue*, const clrt_term*, size_t));
HAS(clrt_status, clrt_matrix_from_csr,
    (clrt_queue*, size_t, size_t, clrt_array, clrt_array, clrt_array, int, clrt_matrix**));
HAS(clrt_status, clrt_matrix_from_triplets,
    (clrt_queue*, size_t, size_t, clrt_array, clrt_array, clrt_array, int, clrt_matrix**));
HAS(clrt_status, clrt_matrix_over,
    (clrt_queue*, size_t, size_t, const clrt_buffer*, const clrt_buffer*, const clrt_buffer*, int,
     clrt_matrix**));
HAS(void, clrt_matrix_release, (clrt_matrix*));
HAS(clrt_status, clrt_multiply,
    (clrt_queue*, const clrt_matrix*, const clrt_buffer*, clrt_buffer*, const clrt_term*, size_t));
HAS(clrt_status, clrt_conjugate_gradients,
    (clrt_queue*, const clrt_matrix*, const clrt_buffer*, clrt_buffer*, clrt_solve_result*,
     const clrt_solve_options*));
HAS(clrt_status, clrt_bicgstab,
    (clrt_queue*, const clrt_matrix*, const clrt_buffer*, clrt_buffer*, clrt_solve_result*,
     const clrt_solve_options*));
HAS(clrt_status, clrt_table_from_arrow, (struct ArrowSchema*, struct ArrowArray*, clrt_table**));
HAS(clrt_status, clrt_table_from_stream, (struct ArrowArrayStream*, clrt_table**));
HAS(clrt_status, clrt_table_from_buffers,
    (const char* const*, const clrt_buffer* const*, size_t, clrt_table**));
HAS(clrt_status, clrt_table_to_device, (clrt_queue*, const clrt_table*, clrt_table**));
HAS(clrt_status, clrt_table_to_arrow,
    (clrt_queue*, const clrt_table*, struct ArrowSchema*, struct ArrowArray*));
HAS(clrt_status, clrt_table_column, (const clrt_table*, const char*, clrt_buffer**));
HAS(size_t, clrt_table_size, (const clrt_table*));
HAS(void, clrt_table_release, (clrt_table*));
HAS(clrt_status, clrt_plan_create, (clrt_plan**));
HAS(void, clrt_plan_release, (clrt_plan*));
HAS(const clrt_expr*, clrt_expr_col, (clrt_plan*, const char*));
HAS(const clrt_expr*, clrt_expr_integer, (clrt_plan*, int64_t));
HAS(const clrt_expr*, clrt_expr_real, (clrt_plan*, double));
HAS(const clrt_expr*, clrt_expr_string, (clrt_plan*, const char*));
HAS(const clrt_expr*, clrt_expr_decimal, (clrt_plan*, const char*));
HAS(const clrt_expr*, clrt_expr_apply, (clrt_plan*, const char*, const clrt_expr* const*, size_t));
HAS(const clrt_expr*, clrt_expr_cast, (clrt_plan*, const clrt_expr*, const char*));
HAS(const clrt_expr*, clrt_expr_call,
    (clrt_plan*, const char*, const char*, const char*, const clrt_expr* const*, size_t));
HAS(const clrt_expr*, clrt_expr_scalar, (clrt_plan*, const clrt_query*));
HAS(const clrt_expr*, clrt_expr_as, (clrt_plan*, const clrt_expr*, const char*));
HAS(const clrt_query*, clrt_query_from, (clrt_plan*, const clrt_table*));
HAS(const clrt_query*, clrt_query_filter, (clrt_plan*, const clrt_query*, const clrt_expr*));
HAS(const clrt_query*, clrt_query_select,
    (clrt_plan*, const clrt_query*, const clrt_expr* const*, size_t));
HAS(const clrt_query*, clrt_query_with_columns,
    (clrt_plan*, const clrt_query*, const clrt_expr* const*, size_t));
HAS(const clrt_query*, clrt_query_join,
    (clrt_plan*, const clrt_query*, const clrt_query*, const char* const*, const char* const*,
     size_t, const clrt_join_options*));
HAS(const clrt_query*, clrt_query_cross_join, (clrt_plan*, const clrt_query*, const clrt_query*));
HAS(const clrt_query*, clrt_query_group_by,
    (clrt_plan*, const clrt_query*, const char* const*, size_t, const clrt_expr* const*, size_t));
HAS(const clrt_query*, clrt_query_sort,
    (clrt_plan*, const clrt_query*, const clrt_sort_key*, size_t));
HAS(const clrt_query*, clrt_query_limit, (clrt_plan*, const clrt_query*, size_t));
HAS(const clrt_query*, clrt_query_concatenate, (clrt_plan*, const clrt_query* const*, size_t));
HAS(clrt_status, clrt_query_check, (const clrt_query*));
HAS(clrt_status, clrt_query_run, (clrt_queue*, const clrt_query*, clrt_table**));
HAS(clrt_status, clrt_query_explain, (clrt_queue*, clrt_plan*, const clrt_query*, const char**));

static void ok(clrt_status status) {
  if (status != CLRT_OK) fprintf(stderr, "%s\n", clrt_error_message());
  assert(status == CLRT_OK);
}

static int note_progress(uint64_t steps, double residual, void* user) {
  *(double*)user = residual;
  return steps > 1000;
}

static void solvers(clrt_queue* queue, clrt_buffer* b, clrt_buffer* x) {
  const int32_t offsets[] = {1, 3, 4};
  const int32_t columns[] = {1, 2, 2};
  const double values[] = {2, 1, 3};
  clrt_matrix* a = NULL;
  ok(clrt_matrix_from_csr(queue, 2, 2, (clrt_array){offsets, 3, CLRT_INT32},
                          (clrt_array){.data = columns, .size = 3, .type = CLRT_INT32},
                          (clrt_array){values, 3, CLRT_FLOAT64}, 1, &a));
  double latest = 1;
  double history[2];
  const clrt_preconditioner preconditioner = CLRT_PRECONDITIONER_NONE;
  const clrt_solve_options options = {.struct_size = sizeof options,
                                      .tolerance = 1e-9,
                                      .max_steps = 50,
                                      .preconditioner = preconditioner,
                                      .wait = CLRT_WAIT_DRIVER,
                                      .timeout_seconds = 600,
                                      .progress = note_progress,
                                      .user = &latest,
                                      .history = history,
                                      .history_size = 2};
  clrt_solve_result result;
  ok(clrt_bicgstab(queue, a, b, x, &result, &options));
  const clrt_solve_end end = result.end;
  const clrt_breakdown breakdown = result.breakdown;
  assert(end == CLRT_SOLVE_CONVERGED && breakdown == CLRT_BREAKDOWN_NONE && result.steps > 0);
  assert(result.residual + result.scaled_residual + latest < 1e-7 && history[0] == 1);
  clrt_matrix_release(a);

  clrt_buffer* first = NULL;
  ok(clrt_buffer_slice(b, 0, 1, &first));
  const clrt_term terms[] = {
      CLRT_APPLY("set", CLRT_SCALAR(first), CLRT_APPLY("dot", CLRT_VECTOR(x), CLRT_NUMBER(2)))};
  assert(terms[0].buffer == first && terms[2].number == 2 && strcmp(terms[3].function, "dot") == 0);
  ok(clrt_evaluate(queue, terms, sizeof terms / sizeof *terms));
  ok(clrt_download(queue, first, &latest, 1));
  assert(latest > 5.99 && latest < 6.01);
  clrt_buffer_release(first);
}

/// Checking a plan compiles nothing.
static void plans(const clrt_buffer* column) {
  const char* const name = "x";
  clrt_table* table = NULL;
  clrt_plan* plan = NULL;
  ok(clrt_table_from_buffers(&name, &column, 1, &table));
  ok(clrt_plan_create(&plan));
  const clrt_query* const rows = clrt_query_from(plan, table);
  const clrt_expr* const one = clrt_expr_integer(plan, 1);
  const clrt_expr* const yes = clrt_expr_apply(plan, "true", NULL, 0);
  const clrt_expr* const text = clrt_expr_string(plan, "a");
  const clrt_expr* const day = clrt_expr_apply(plan, "date", CLRT_EXPRS(one, one, one));
  const struct {
    const clrt_expr* operands[3];
    size_t count;
    const char* names[14];
  } calls[] = {{{NULL}, 0, {"null", "false"}},
               {{one}, 1, {"-", "abs", "round", "wrapping", "is_null", "coalesce"}},
               {{one, one},
                2,
                {"+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "is_in", "round"}},
               {{one, one, one}, 3, {"between"}},
               {{yes}, 1, {"!"}},
               {{yes, yes}, 2, {"&&", "||", "when"}},
               {{day}, 1, {"year", "month", "day"}},
               {{text, text}, 2, {"starts_with", "ends_with", "contains", "like"}},
               {{text, one, one}, 3, {"substring"}}};
  for (size_t i = 0; i < sizeof calls / sizeof *calls; ++i) {
    for (const char* const* function = calls[i].names; *function != NULL; ++function) {
      const clrt_expr* value = clrt_expr_apply(plan, *function, calls[i].operands, calls[i].count);
      ok(clrt_query_check(
          clrt_query_select(plan, rows, CLRT_EXPRS(clrt_expr_as(plan, value, "y")))));
    }
  }
  const char* const aggregates[] = {"count", "count_distinct", "sum", "wrapping_sum", "min", "max",
                                    "mean",  "variance",       NULL};
  for (const char* const* function = aggregates; *function != NULL; ++function) {
    const clrt_expr* value = clrt_expr_apply(plan, *function, &one, 1);
    ok(clrt_query_check(clrt_query_group_by(plan, rows, &name, 1, &value, 1)));
  }
  const clrt_join_options options = {
      .struct_size = sizeof options, .kind = CLRT_JOIN_SEMI, .nulls_equal = 1, .residual = yes};
  const clrt_sort_key key = {.column = name, .descending = 1, .nulls_first = 1};
  ok(clrt_query_check(clrt_query_sort(
      plan, clrt_query_join(plan, rows, rows, &name, &name, 1, &options), &key, 1)));
  clrt_plan_release(plan);
  clrt_table_release(table);
}

int main(void) {
  const double numbers[] = {4, 6, 0, 0};
  clrt_context* context = NULL;
  clrt_queue* queue = NULL;
  clrt_buffer* b = NULL;
  clrt_buffer* x = NULL;
  ok(clrt_context_create(&context, NULL));
  ok(clrt_queue_create(context, &queue));
  ok(clrt_buffer_create(queue, CLRT_FLOAT64, 2, &b));
  ok(clrt_buffer_create(queue, CLRT_FLOAT64, 2, &x));
  ok(clrt_upload(queue, numbers, 2, b));
  ok(clrt_upload(queue, numbers + 2, 2, x));
  solvers(queue, b, x);
  plans(x);
  clrt_buffer_release(x);
  clrt_buffer_release(b);
  clrt_queue_release(queue);
  clrt_context_release(context);
  return 0;
}
