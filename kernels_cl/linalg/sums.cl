// Reductions in a fixed order, with no atomics, so that each run gives the same bits. The kernel
// that makes a vector also sums over it, and leaves partials[sum][group] for finish.cl.
//
// Settings: Real, and SUMS, their number: one for a dot product, and three for a norm.
#ifndef CLRT_LINALG_SUMS_CL
#define CLRT_LINALG_SUMS_CL

#include "clrt/codegen/group.cl"
#include "clrt/flow/step.cl"

// A norm keeps the squares of small, ordinary and large elements apart, each kind scaled into a
// range where sums of squares are safe. The idea is J. L. Blue's (ACM TOMS 4, 1978).
#ifdef cl_khr_fp64
#define POWER_OF_TWO(for_double, for_float) (Real)(sizeof(Real) == 8 ? for_double : for_float)
#else
#define POWER_OF_TWO(for_double, for_float) for_float
#endif

#define SMALL POWER_OF_TWO(0x1p-400, 0x1p-50f)
#define LARGE POWER_OF_TWO(0x1p+400, 0x1p+40f)
#define SMALL_SCALE POWER_OF_TWO(0x1p+700, 0x1p+90f)
#define LARGE_SCALE POWER_OF_TWO(0x1p-624, 0x1p-88f)

void add_square(Real* sums, Real x) {
  const bool small = fabs(x) < SMALL;
  const bool large = fabs(x) > LARGE;
  x *= small ? SMALL_SCALE : large ? LARGE_SCALE : 1;
  sums[0] += small ? x * x : 0;
  sums[1] += small || large ? 0 : x * x;
  sums[2] += large ? x * x : 0;
}

Real norm_of(const Real* all_sums, uint first) {
  const Real sums[3] = {all_sums[first], all_sums[first + 1], all_sums[first + 2]};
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

// From here on, `count` is how many of the SUMS a pass makes. It is a constant once inlined.
#define EACH_SUM(k, count)       \
  UNROLL                         \
  for (int k = 0; k < SUMS; ++k) \
    if (k < count)

// Leaves the group's total of sum k in rows[k][0]: first down to a warp's width, then to one.
INLINE void total_sums(const Real sums[SLOTS], int count, local SumTable* table) {
  EACH_SUM(k, count) table->rows[k][item()] = sums[k];
  group_barrier();
  for (int k = warp(); k < count; k += WARPS) {
    Real sum = 0;
    for (uint i = lane(); i < GROUP_SIZE; i += WARP_SIZE) sum += table->rows[k][i];
    table->rows[k][lane()] = sum;
  }
  group_barrier();
  for (int k = item(); k < count; k += GROUP_SIZE) {
    Real sum = 0;
    for (uint i = 0; i < WARP_SIZE; ++i) sum += table->rows[k][i];
    table->rows[k][0] = sum;
  }
}

// Each total is written by the work-item that made it, so this needs no barrier before it.
INLINE void write_partials(local const SumTable* table, int count, global Real* partials,
                           size_t group, uint groups) {
  for (int k = item(); k < count; k += GROUP_SIZE) partials[k * groups + group] = table->rows[k][0];
}

// They are volatile so as not to come from this group's cache.
INLINE void total_partials(volatile global const Real* partials, int count, uint groups,
                           local SumTable* table) {
  Real sums[SLOTS] = {0};
  for (uint group = item(); group < groups; group += GROUP_SIZE) {
    EACH_SUM(k, count) sums[k] += partials[k * groups + group];
  }
  total_sums(sums, count, table);
}

INLINE void read_totals(local const SumTable* table, int count, Real sums[SLOTS]) {
  EACH_SUM(k, count) sums[k] = table->rows[k][0];
}

#endif
