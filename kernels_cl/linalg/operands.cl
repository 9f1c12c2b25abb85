// What the glue of this layer is written over. Every kernel has these functions:
//
//   void compute(Inputs, Site, ulong i, Real product, Real results[], Real sums[])
//       makes the RESULTS of element i, and adds it to the sums
//   void store(Inputs, Site, ulong i, const Real results[])
//   bool run_statements(Inputs, Site, const Real sums[])
//       sets the scalars, and returns whether to stop the loop
#ifndef CLRT_LINALG_OPERANDS_CL
#define CLRT_LINALG_OPERANDS_CL

#include "clrt/linalg/sums.cl"

// Where in resident.cl the glue is called. A kernel of one pass has no use for it.
typedef struct {
  uint pass;
  local Real* scalars;
  bool publishes;  // this group also sets the scalars in global memory
  ulong slot;      // of the step, among a StepLog's records
} Site;

#define ONLY_PASS ((Site){0})

typedef struct {
  ulong first_entry;
  uint first_row;
  ushort entries;
  ushort rows;
} Block;

// One level of y = A x. A column from `width` on stands for one of the `pieces` of a long row.
typedef struct {
  global const Block* blocks;
  uint block_count;
  global const ushort* row_ends;
  global const uint* columns;
  global const Real* values;
  global const Real* x;
  uint width;
  global const Real* pieces;
  global Real* y;
} Product;

// It has elements or blocks, but not both.
typedef struct {
  uint groups;
  int sums;
  ulong size;
  Product product;
} Pass;

// b y, even if y is not finite where b is 0.
Real scaled(Real b, Real y) { return b == 0 ? 0 : b * y; }

#endif
