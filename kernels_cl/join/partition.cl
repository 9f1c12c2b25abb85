// Random reads in a table that exceeds the cache run at a quarter of the speed. So the table is cut
// into slices, and keys visit it one slice at a time.
//
// Keys are not gathered by slice across the whole column. Each tile is sorted by slice where it
// stands, which takes no histogram pass, writes whole cache lines, and cannot overflow under skew.
// It also keeps each key in its tile, so that 16 bits say where it came from, and results return to
// their original order through local memory.
//
//   sorted[tile][TILE]        the tile's keys, by slice
//   origins[tile][TILE]       where in the tile each of them stood
//   bounds[tile][slices + 1]  where each slice's run of keys starts
#include "clrt/join/table.cl"

#define ITEMS (TILE / GROUP_SIZE)

void store_tile(local const uint4* source, global uint4* destination, uint bytes) {
  for (uint i = item(); i < bytes / sizeof(uint4); i += GROUP_SIZE) destination[i] = source[i];
}

GROUP_KERNEL void partition_tiles(global const Key* restrict keys, ulong keys_offset,
                                  ulong keys_size, Shape shape, uint slices, global Key* sorted,
                                  global ushort* origins, global ushort* bounds) {
  local Scratch scratch;
  local uint starts[MAX_SLICES + 1];
  local Key tile_keys[TILE] __attribute__((aligned(16)));
  local ushort tile_origins[TILE] __attribute__((aligned(16)));
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);
  keys += keys_offset + first;

  Key key[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) key[i] = keys[min(tile_place(i, ITEMS), length - 1)];

  // Count the keys of each slice. The count before a key is its rank in the run.
  for (uint slice = item(); slice <= slices; slice += GROUP_SIZE) starts[slice] = 0;
  group_barrier();
  uint slice_and_rank[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint slice = mul_hi(position_of(shape, key[i]), slices);
    const uint rank = tile_place(i, ITEMS) < length ? local_increment(&starts[slice]) : 0;
    slice_and_rank[i] = slice << 16 | rank;
  }
  scan_local(starts, slices + 1, &scratch);

  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    if (tile_place(i, ITEMS) < length) {
      const uint place = starts[slice_and_rank[i] >> 16] + (ushort)slice_and_rank[i];
      tile_keys[place] = key[i];
      tile_origins[place] = tile_place(i, ITEMS);
    }
  }
  group_barrier();  // the tile is sorted

  store_tile((local const uint4*)tile_keys, (global uint4*)(sorted + first), sizeof tile_keys);
  store_tile((local const uint4*)tile_origins, (global uint4*)(origins + first),
             sizeof tile_origins);
  bounds += get_group_id(0) * (slices + 1);
  for (uint slice = item(); slice <= slices; slice += GROUP_SIZE) bounds[slice] = starts[slice];
}
