// Random reads in a table that exceeds the cache run at a quarter of the speed. So keys visit such
// a table one slice at a time.
//
// Keys are not gathered by slice across the whole column. Each tile is sorted by slice where it
// stands, which takes no histogram pass, writes whole cache lines, and cannot overflow under skew.
// It also keeps each key in its tile, so that 16 bits say where it came from, and results return to
// their original order through local memory.
//
//   sorted[tile][TILE]    the tile's keys, by slice
//   origins[tile][TILE]   where in the tile each of them stood
//   runs[tile][slices]    each slice's run of keys: its start in the tile, and above that its
//   length tails[tile]           where the runs end, and the tile's tail starts
//
// A run of more than LONGEST_RUN keys goes to the tail instead, whose keys use the table where it
// lies. They are hot or sorted, so the cache serves them, and no slice gets much more work than
// another.
#include "clrt/join/table.cl"

#define ITEMS (TILE / GROUP_SIZE)

// Replaces each slice's count by the start of its keys, and describes its run.
void place_runs(local uint* counts, uint slices, local uint* tail, global uint* runs,
                local Scratch* scratch) {
  const uint share = (slices + GROUP_SIZE - 1) / GROUP_SIZE;
  const uint first = item() * share;
  const uint end = min(first + share, slices);
  uint start = 0;
  for (uint i = first; i < end; ++i) start += counts[i] <= LONGEST_RUN ? counts[i] : 0;
  ulong total;
  start = (uint)sum_before_item(start, &total, scratch);
  for (uint i = first; i < end; ++i) {
    const uint count = counts[i];
    const uint length = count <= LONGEST_RUN ? count : 0;
    counts[i] = (length == count ? start : atomic_sub(tail, count) - count) | length << 16;
    start += length;
  }
  group_barrier();  // the writes below are coalesced, so they take other work-items' slices
  for (uint i = item(); i < slices; i += GROUP_SIZE) runs[i] = counts[i];
}

// SPLIT keys come as two columns, of their low and their high halves.
#if SPLIT
typedef uint Part;
#else
typedef Key Part;
#endif

GROUP_KERNEL void partition_tiles(global const Part* restrict keys, ulong keys_offset,
                                  ulong keys_size, global const uint* restrict highs,
                                  ulong highs_offset, Shape shape, global Key* restrict sorted,
                                  global ushort* restrict origins, global uint* restrict runs,
                                  global uint* restrict tails) {
  local Scratch scratch;
  local uint starts[MAX_SLICES];
  local uint tail;
  local Key tile_keys[TILE];
  local ushort tile_origins[TILE] __attribute__((aligned(8)));
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);
  keys += keys_offset;
  highs += highs_offset;

  Key key[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint place = min(tile_place(i, ITEMS), length - 1);
    key[i] = SPLIT ? upsample((highs + first)[place], (uint)(keys + first)[place])
                   : (keys + first)[place];
  }
  for (uint slice = item(); slice < shape.slices; slice += GROUP_SIZE) starts[slice] = 0;
  if (item() == 0) tail = length;
  group_barrier();

  prefetch_for_later_group(keys, TILE * sizeof *keys, keys_size * sizeof *keys);
  if (SPLIT) prefetch_for_later_group(highs, TILE * sizeof *highs, keys_size * sizeof *highs);

  // Count the keys of each slice. The count before a key is its rank in the run.
  uint slice_and_rank[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint slice = slice_of(shape, key[i]);
    const uint rank = tile_place(i, ITEMS) < length ? local_increment(&starts[slice]) : 0;
    slice_and_rank[i] = slice << 16 | rank;
    tile_keys[tile_place(i, ITEMS)] = key[i];
  }
  group_barrier();  // all keys are counted
  place_runs(starts, shape.slices, &tail, runs + get_group_id(0) * shape.slices, &scratch);
  if (item() == 0) tails[get_group_id(0)] = tail;

  // Places past the end of the last tile stay where they are.
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint origin = tile_place(i, ITEMS);
    const ushort place = starts[slice_and_rank[i] >> 16] + slice_and_rank[i];
    tile_origins[origin < length ? place : origin] = origin;
  }
  group_barrier();  // the tile is sorted

  // Sixteen bytes of keys at a time.
#pragma unroll 4
  for (uint i = item(); i < TILE * KEY_BYTES / 16; i += GROUP_SIZE) {
#if KEY_BYTES == 4
    const ushort4 from = ((local const ushort4*)tile_origins)[i];
    ((global ushort4*)(origins + first))[i] = from;
    ((global uint4*)(sorted + first))[i] =
        (uint4)(tile_keys[from.x], tile_keys[from.y], tile_keys[from.z], tile_keys[from.w]);
#else
    const ushort2 from = ((local const ushort2*)tile_origins)[i];
    ((global ushort2*)(origins + first))[i] = from;
    ((global ulong2*)(sorted + first))[i] = (ulong2)(tile_keys[from.x], tile_keys[from.y]);
#endif
  }
}
