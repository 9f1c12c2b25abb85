// Joins on one column of numbers. The probe side is the left one.
#ifndef CLRT_C_API_JOIN_H
#define CLRT_C_API_JOIN_H

#include "clrt/c_api/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using,readability-identifier-naming)

typedef struct clrt_lookup_table clrt_lookup_table;

typedef int32_t clrt_join_kind;
enum {
  CLRT_JOIN_INNER,
  CLRT_JOIN_LEFT,
  CLRT_JOIN_RIGHT,
  CLRT_JOIN_FULL,
  CLRT_JOIN_SEMI,
  CLRT_JOIN_ANTI
};

/// Stands for the missing side of an unmatched row.
#define CLRT_NO_ROW UINT32_MAX

typedef struct clrt_probe_options {
  size_t struct_size;
  clrt_join_kind kind;
  int ordered;  ///< Sorts the pairs by probe row, then by build row.
} clrt_probe_options;

/// Keys may repeat. Blocks.
clrt_status clrt_lookup_table_create(clrt_queue* queue, const clrt_buffer* keys,
                                     clrt_lookup_table** table);
/// Makes two buffers of CLRT_UINT32: pair i is (probe_rows[i], build_rows[i]). Semi and anti joins
/// leave the second empty. Blocks.
clrt_status clrt_lookup_table_probe(clrt_queue* queue, const clrt_lookup_table* table,
                                    const clrt_buffer* keys, clrt_buffer** probe_rows,
                                    clrt_buffer** build_rows, const clrt_probe_options* options);
void clrt_lookup_table_release(clrt_lookup_table* table);

// NOLINTEND(modernize-use-using,readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
