// Random reads in a table that exceeds the cache run at a quarter of the speed. So keys visit such
// a table one slice at a time.
//
// Keys are not gathered by slice across the whole column. Each tile is sorted by slice where it
// stands, which takes no histogram pass, writes whole cache lines, and cannot overflow under skew.
// It also keeps each key in its tile, so that 16 bits say where it came from, and results return to
// their original order through local memory.
//
//   sorted[tile][TILE]        the tile's keys, by slice
//   origins[tile][TILE]       where in the tile each of them stood
//                             (places past the end of the last tile stay where they are)
//   bounds[tile][slices + 1]  where each slice's run of keys starts, and then where the tail does
//
// A run of more than `longest_run` keys goes to the tile's tail instead, whose keys use the table
// where it lies. They are hot or sorted, so the cache serves them, and no slice gets much more work
// than another. A build in local memory keeps long runs: a slice's room bounds its work.
#include "clrt/join/table/table.cl"
#include "clrt/primitives/key.cl"

#define ITEMS (TILE / GROUP_SIZE)

// Keys come as one column of Part; or, if that is half a Key, as their low and their high halves.
enum { SPLIT = sizeof(Part) < sizeof(Key) };

Key key_at(global const Part* restrict keys, global const uint* restrict highs, uint place) {
  return SPLIT ? upsample(highs[place], (uint)keys[place]) : keys[place];
}

// Replaces each slice's count by where its keys go and, in the high half, by its bound.
void place_runs(local uint* counts, uint slices, uint longest_run, local uint* tail,
                local Scratch* scratch) {
  const uint share = (slices + GROUP_SIZE - 1) / GROUP_SIZE | 1;  // odd, to spread over the banks
  const uint first = item() * share;
  const uint end = min(first + share, slices);
  uint bound = 0;
  for (uint i = first; i < end; ++i) bound += counts[i] <= longest_run ? counts[i] : 0;
  ulong total;
  bound = (uint)sum_before_item(bound, &total, scratch);
  for (uint i = first; i < end; ++i) {
    const uint count = counts[i];
    const bool is_run = count <= longest_run;
    counts[i] = bound << 16 | (is_run ? bound : atomic_sub(tail, count) - count);
    bound += is_run ? count : 0;
  }
}

void store_bounds(local const uint* starts, uint slices, uint tail, global ushort* bounds) {
  bounds += get_group_id(0) * (slices + 1);
  for (uint i = item(); i < slices; i += GROUP_SIZE) bounds[i] = starts[i] >> 16;
  if (item() == 0) bounds[slices] = tail;
}

#if GROUP_SIZE > 1

void load_tile(global const Part* restrict keys, global const uint* restrict highs, uint length,
               Key key[ITEMS]) {
  if (length == TILE) {
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) key[i] = key_at(keys, highs, tile_place(i, ITEMS));
  } else {
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      key[i] = key_at(keys, highs, min(tile_place(i, ITEMS), length - 1));
    }
  }
}

// A group fills its compute unit, and has no neighbour there to hide its wait for memory. So it
// fetches the tile of a group that starts a little later.
void prefetch_later_tile(global const Part* tile, ulong rows_left) {
  const uint first = LOOK_AHEAD * TILE;
  const uint line = LINE_BYTES / sizeof(Part);
  for (uint i = item() * line; i < piece_length(first, rows_left, TILE); i += GROUP_SIZE * line) {
    prefetch_line(tile + first + i);
  }
}

// Sixteen bytes of keys at a time.
void store_tile(local const Key* keys, local const ushort* order, global Key* restrict sorted,
                global ushort* restrict origins) {
#pragma unroll 4
  for (uint i = item(); i < TILE * KEY_BYTES / 16; i += GROUP_SIZE) {
    if (KEY_BYTES == 4) {
      const ushort4 from = ((local const ushort4*)order)[i];
      ((global ushort4*)origins)[i] = from;
      ((global uint4*)sorted)[i] = (uint4)(keys[from.x], keys[from.y], keys[from.z], keys[from.w]);
    } else {
      const ushort2 from = ((local const ushort2*)order)[i];
      ((global ushort2*)origins)[i] = from;
      ((global ulong2*)sorted)[i] = (ulong2)(keys[from.x], keys[from.y]);
    }
  }
}

#endif

GROUP_KERNEL void partition_tiles(global const Part* restrict keys, ulong keys_offset,
                                  ulong keys_size, global const uint* restrict highs,
                                  ulong highs_offset, Shape shape, uint longest_run,
                                  global Key* restrict sorted, global ushort* restrict origins,
                                  global ushort* restrict bounds) {
  local Scratch scratch;
  local uint starts[MAX_SLICES];
  local uint tail;
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);
  keys += keys_offset + first;
  highs += SPLIT ? highs_offset + first : 0;
  sorted += first;
  origins += first;
  for (uint slice = item(); slice < shape.slices; slice += GROUP_SIZE) starts[slice] = 0;
  if (item() == 0) tail = length;

#if GROUP_SIZE == 1
  // A CPU's cache is its local memory, so it sorts straight into the result, which it fetches while
  // it counts.
  ushort slices[TILE];
  for (uint i = 0; i < length; ++i) slices[i] = slice_of(shape, key_at(keys, highs, i));
  for (uint line = 0; line < length; line += 64 / KEY_BYTES) {
    prefetch_line(sorted + line);
    prefetch_line(origins + line);
    for (uint i = line; i < min(line + 64 / KEY_BYTES, length); ++i) ++starts[slices[i]];
  }
  place_runs(starts, shape.slices, longest_run, &tail, &scratch);
  store_bounds(starts, shape.slices, tail, bounds);
  for (uint i = 0; i < length; ++i) {
    const ushort place = starts[slices[i]]++;
    sorted[place] = key_at(keys, highs, i);
    origins[place] = i;
  }
  for (uint i = length; i < TILE; ++i) origins[i] = i;
#else
  local Key tile_keys[TILE];
  local ushort order[TILE] __attribute__((aligned(8)));
  Key key[ITEMS];
  load_tile(keys, highs, length, key);
  group_barrier();  // the counts are cleared
  prefetch_later_tile(keys, keys_size - first);
  if (SPLIT) prefetch_later_tile((global const Part*)highs, keys_size - first);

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
  place_runs(starts, shape.slices, longest_run, &tail, &scratch);
  group_barrier();  // all runs are placed
  store_bounds(starts, shape.slices, tail, bounds);

  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint origin = tile_place(i, ITEMS);
    const ushort place = starts[slice_and_rank[i] >> 16] + slice_and_rank[i];
    order[origin < length ? place : origin] = origin;
  }
  group_barrier();  // the tile is sorted
  store_tile(tile_keys, order, sorted, origins);
#endif
}
