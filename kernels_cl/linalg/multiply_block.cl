// A sparse matrix times a vector. The host has cut the rows into blocks of at most TILE entries,
// and has made every row short (see sparse_matrix.hpp), so all groups have like work. A group reads
// its block's entries in order, whatever rows they belong to, and leaves the products in local
// memory; then each work-item adds up one row.
#include "clrt/codegen/memory.cl"

#define ITEMS (TILE / GROUP_SIZE)

// Less of it leaves more cache for x.
typedef union {
  Real products[TILE];
  SumTable table;
} ProductMemory;

// Where a product lies in local memory. Rows of equal length would otherwise start in few banks.
uint spread(uint entry) { return GROUP_SIZE == 1 ? entry : entry ^ (entry >> 4 ^ entry >> 8) % 16; }

// Entries are read once, and should leave the cache before x does.
Real read_value(global const Real* address) {
  if (!CLRT_PTX) return *address;
  union {
    Real value;
    uint narrow;
    ulong wide;
  } bits;
  if (sizeof(Real) == 4) {
    bits.narrow = load_once_uint((global const uint*)address);
  } else {
    bits.wide = load_once_ulong((global const ulong*)address);
  }
  return bits.value;
}

// It takes a Product's members one by one. In a struct, a kernel's pointers would no longer be seen
// to be read-only, and x would not come through NVIDIA's read-only cache.
INLINE void multiply_block(Inputs in, Site site, Block block, global const ushort* row_ends,
                           global const uint* columns, global const Real* values,
                           global const Real* x, uint width, global const Real* pieces,
                           global Real* y, local Real* products, Real sums[]) {
  // From here each entry's address is a constant away, and takes no registers of its own.
  columns += block.first_entry + item();
  values += block.first_entry + item();
  uint column[ITEMS];
  Real product[ITEMS];
  UNROLL
  for (uint k = 0; k < ITEMS; ++k) {
    const bool exists = k * GROUP_SIZE + item() < block.entries;
    column[k] = exists ? load_once_uint(columns + k * GROUP_SIZE) : 0;
    product[k] = exists ? read_value(values + k * GROUP_SIZE) : 0;
  }
  UNROLL
  for (uint k = 0; k < ITEMS; ++k) {
    global const Real* factor = column[k] < width ? x + column[k] : pieces + (column[k] - width);
    if (k * GROUP_SIZE + item() < block.entries) product[k] *= *factor;
  }
  group_barrier();  // the last block's rows are summed
  UNROLL
  for (uint k = 0; k < ITEMS; ++k) products[spread(k * GROUP_SIZE + item())] = product[k];
  group_barrier();

  for (uint row = item(); row < block.rows; row += GROUP_SIZE) {
    const uint i = block.first_row + row;
    const uint end = row_ends[i];
    Real result = 0;
    for (uint entry = row == 0 ? 0 : row_ends[i - 1]; entry < end; ++entry) {
      result += products[spread(entry)];
    }
    y[i] = result;
    Real results[RESULTS];
    compute(in, site, i, result, results, sums);
    store(in, site, i, results);
  }
}
