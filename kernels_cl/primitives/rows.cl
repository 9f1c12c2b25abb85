// For kernels that treat each row alone. Each group takes ROWS_IN_GROUP of them:
//
//     for (ulong row = first_row(); row < end_row(size); row += GROUP_SIZE)
#ifndef CLRT_PRIMITIVES_ROWS_CL
#define CLRT_PRIMITIVES_ROWS_CL

#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"

#define ROWS_IN_GROUP 1024  // as in columns/rows.hpp

ulong first_row(void) { return (ulong)get_group_id(0) * ROWS_IN_GROUP + item(); }
ulong end_row(ulong size) { return min((ulong)(get_group_id(0) + 1) * ROWS_IN_GROUP, size); }

#endif
