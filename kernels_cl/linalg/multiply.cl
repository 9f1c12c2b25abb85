// A sparse matrix times a vector. The host has cut the rows into blocks of at most TILE entries,
// and has made every row short (see sparse_matrix.hpp), so all groups have like work. A group reads
// its block's entries in order, whatever rows they belong to, and leaves the products in local
// memory; then each work-item adds up one row.
#include "clrt/codegen/memory.cl"
#include "clrt/linalg/finish.cl"

#define ITEMS (TILE / GROUP_SIZE)

typedef struct {
  ulong first_entry;
  uint first_row;
  ushort entries;
  ushort rows;
} Block;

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
    bits.narrow = load_once_4((global const uint*)address);
  } else {
    bits.wide = load_once_8((global const ulong*)address);
  }
  return bits.value;
}

// A column from `width` on stands for one of the `pieces` of a long row.
GROUP_KERNEL void multiply(FUSION, global const Block* restrict blocks, uint block_count,
                           global const ushort* restrict row_ends,
                           global const uint* restrict columns, global const Real* restrict values,
                           ulong values_offset, global const Real* restrict x, ulong x_offset,
                           uint width, global const Real* restrict pieces, global Real* y,
                           ulong y_offset INPUTS) {
  CLRT_STEP_GUARD;
  local union {
    Real products[TILE];
    SumTable table;
  } memory;  // less of it leaves more cache for x
  local Real* products = memory.products;
  const Inputs in = THE_INPUTS;
  values += values_offset;
  x += x_offset;
  y += y_offset;

  Real sums[SLOTS] = {0};
  for (uint index = get_group_id(0); index < block_count; index += get_num_groups(0)) {
    const Block block = blocks[index];
    uint column[ITEMS];
    Real product[ITEMS];
    UNROLL
    for (uint k = 0; k < ITEMS; ++k) {
      const uint entry = k * GROUP_SIZE + item();
      column[k] = entry < block.entries ? load_once_4(&columns[block.first_entry + entry]) : 0;
      product[k] = entry < block.entries ? read_value(&values[block.first_entry + entry]) : 0;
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
      compute(in, i, result, results, sums);
      store(in, i, results);
    }
  }
  group_barrier();  // the products are no longer needed
  end_pass(FUSION_ARGUMENTS, sums, &memory.table, in);
}
