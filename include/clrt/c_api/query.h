// Tables, and queries over them. clrt/arrow/abi.h defines Arrow's structures.
#ifndef CLRT_C_API_QUERY_H
#define CLRT_C_API_QUERY_H

#include "clrt/c_api/join.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using,readability-identifier-naming)

struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

typedef struct clrt_table clrt_table;
typedef struct clrt_plan clrt_plan;
typedef struct clrt_expr clrt_expr;
typedef struct clrt_query clrt_query;

// Tables

/// These two take over an array of structs even if they fail, and leave it marked as released. The
/// table lies in host memory.
clrt_status clrt_table_from_arrow(struct ArrowSchema* schema, struct ArrowArray* array,
                                  clrt_table** table);
clrt_status clrt_table_from_stream(struct ArrowArrayStream* stream, clrt_table** table);
/// A table on the device, in the buffers' own memory.
clrt_status clrt_table_from_buffers(const char* const* names, const clrt_buffer* const* columns,
                                    size_t count, clrt_table** table);
/// For a table that several runs read. Blocks.
clrt_status clrt_table_to_device(clrt_queue* queue, const clrt_table* table, clrt_table** moved);
/// Makes an array of structs that the caller must release. Blocks.
clrt_status clrt_table_to_arrow(clrt_queue* queue, const clrt_table* table,
                                struct ArrowSchema* schema, struct ArrowArray* array);
/// The stored numbers of a column that is on the device and can have no nulls, as a read-only
/// buffer in the same memory.
clrt_status clrt_table_column(const clrt_table* table, const char* name, clrt_buffer** column);
/// Its rows; 0 for null.
size_t clrt_table_size(const clrt_table* table);
void clrt_table_release(clrt_table* table);

// A plan owns the expressions and the queries that are made in it. The calls that make them give no
// status, so that they nest: one that fails gives a handle that holds its error, as does whatever
// is made of that, and checking or running the query reports it.

clrt_status clrt_plan_create(clrt_plan** plan);
void clrt_plan_release(clrt_plan* plan);

/// Stands for two arguments: a list of expressions, and its length. For C only.
#define CLRT_EXPRS(...)                    \
  (const clrt_expr* const[]){__VA_ARGS__}, \
      sizeof((const clrt_expr* const[]){__VA_ARGS__}) / sizeof(const clrt_expr*)

// Expressions. A type is one of Arrow's format strings, such as "i", "d:15,2" or "tsu:UTC".

const clrt_expr* clrt_expr_col(clrt_plan* plan, const char* name);
/// Literals: an int64, a float64, a string, and a decimal such as "-12.50".
const clrt_expr* clrt_expr_integer(clrt_plan* plan, int64_t value);
const clrt_expr* clrt_expr_real(clrt_plan* plan, double value);
const clrt_expr* clrt_expr_string(clrt_plan* plan, const char* text);
const clrt_expr* clrt_expr_decimal(clrt_plan* plan, const char* digits);
/// An operator, a function or an aggregate, by its name in C++: "+", "&&", "like", "date", "sum".
/// A method's object is the first operand, and a C++ integer parameter is an integer literal.
/// "null", "true" and "false" take no operand.
const clrt_expr* clrt_expr_apply(clrt_plan* plan, const char* function,
                                 const clrt_expr* const* operands, size_t count);
const clrt_expr* clrt_expr_cast(clrt_plan* plan, const clrt_expr* value, const char* type);
const clrt_expr* clrt_expr_call(clrt_plan* plan, const char* source, const char* name,
                                const char* type, const clrt_expr* const* arguments, size_t count);
const clrt_expr* clrt_expr_scalar(clrt_plan* plan, const clrt_query* query);
const clrt_expr* clrt_expr_as(clrt_plan* plan, const clrt_expr* value, const char* name);

// Queries

typedef struct clrt_join_options {
  size_t struct_size;
  clrt_join_kind kind;
  int nulls_equal;
  const clrt_expr* residual;
} clrt_join_options;

typedef struct clrt_sort_key {
  const char* column;
  int descending;
  int nulls_first;
} clrt_sort_key;

const clrt_query* clrt_query_from(clrt_plan* plan, const clrt_table* table);
const clrt_query* clrt_query_filter(clrt_plan* plan, const clrt_query* input,
                                    const clrt_expr* condition);
const clrt_query* clrt_query_select(clrt_plan* plan, const clrt_query* input,
                                    const clrt_expr* const* columns, size_t count);
const clrt_query* clrt_query_with_columns(clrt_plan* plan, const clrt_query* input,
                                          const clrt_expr* const* columns, size_t count);
const clrt_query* clrt_query_join(clrt_plan* plan, const clrt_query* left, const clrt_query* right,
                                  const char* const* left_keys, const char* const* right_keys,
                                  size_t key_count, const clrt_join_options* options);
const clrt_query* clrt_query_cross_join(clrt_plan* plan, const clrt_query* left,
                                        const clrt_query* right);
/// Without keys it gives exactly one row, and without aggregates each different key.
const clrt_query* clrt_query_group_by(clrt_plan* plan, const clrt_query* input,
                                      const char* const* keys, size_t key_count,
                                      const clrt_expr* const* aggregates, size_t count);
const clrt_query* clrt_query_sort(clrt_plan* plan, const clrt_query* input,
                                  const clrt_sort_key* keys, size_t count);
const clrt_query* clrt_query_limit(clrt_plan* plan, const clrt_query* input, size_t rows);
const clrt_query* clrt_query_concatenate(clrt_plan* plan, const clrt_query* const* queries,
                                         size_t count);

/// The error that the query holds, if any. It needs no device.
clrt_status clrt_query_check(const clrt_query* query);
/// The result, on the device. Blocks.
clrt_status clrt_query_run(clrt_queue* queue, const clrt_query* query, clrt_table** result);
/// Runs it, and tells how, in a text that the plan owns.
clrt_status clrt_query_explain(clrt_queue* queue, clrt_plan* plan, const clrt_query* query,
                               const char** text);

// NOLINTEND(modernize-use-using,readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
