// Reductions in a fixed order, with no atomics, so that each run gives the same bits. The kernel
// that makes a vector also sums over it, and leaves partials[sum][group] for finish.cl.
//
// The host defines SUMS, their number (one for a dot product, three for a norm), and ACCUMULATE,
// the program that adds an element to them.
#ifndef CLRT_LINALG_SUMS_CL
#define CLRT_LINALG_SUMS_CL

#include "clrt/codegen/group.cl"
#include "clrt/flow/step.cl"
#include "clrt/linalg/expressions.cl"

// A norm keeps the squares of small, ordinary and large elements apart, each kind scaled into a
// range where sums of squares are safe. The idea is J. L. Blue's (ACM TOMS 4, 1978).
#if REAL_BYTES == 8
#define SMALL 0x1p-400
#define LARGE 0x1p+400
#define SMALL_SCALE 0x1p+700
#define LARGE_SCALE 0x1p-624
#else
#define SMALL 0x1p-50f
#define LARGE 0x1p+40f
#define SMALL_SCALE 0x1p+90f
#define LARGE_SCALE 0x1p-88f
#endif

void add_square(Real sums[3], Real x) {
  const bool small = fabs(x) < SMALL;
  const bool large = fabs(x) > LARGE;
  x *= small ? SMALL_SCALE : large ? LARGE_SCALE : 1;
  sums[0] += small ? x * x : 0;
  sums[1] += small || large ? 0 : x * x;
  sums[2] += large ? x * x : 0;
}

Real norm_of(const Real sums[3]) {
  if (sums[0] == 0 && sums[2] == 0) return sqrt(sums[1]);
  return hypot(hypot(sqrt(sums[0]) * (1 / SMALL_SCALE), sqrt(sums[1])),
               sqrt(sums[2]) * (1 / LARGE_SCALE));
}

// An array cannot be empty.
#define SLOTS (SUMS > 0 ? SUMS : 1)

// The padding puts each row's start in a bank of its own.
typedef struct {
  Real rows[SLOTS][SUMS > 0 ? GROUP_SIZE + 1 : 1];
  uint is_last;  // see finish.cl
} SumTable;

// Leaves the group's total of sum k in rows[k][0]: first down to a warp's width, then to one.
void total_sums(const Real sums[SLOTS], local SumTable* table) {
  UNROLL
  for (int k = 0; k < SUMS; ++k) table->rows[k][item()] = sums[k];
  group_barrier();
  for (int k = warp(); k < SUMS; k += WARPS) {
    Real sum = 0;
    for (uint i = lane(); i < GROUP_SIZE; i += WARP_SIZE) sum += table->rows[k][i];
    table->rows[k][lane()] = sum;
  }
  group_barrier();
  for (int k = item(); k < SUMS; k += GROUP_SIZE) {
    Real sum = 0;
    for (uint i = 0; i < WARP_SIZE; ++i) sum += table->rows[k][i];
    table->rows[k][0] = sum;
  }
}

#endif
