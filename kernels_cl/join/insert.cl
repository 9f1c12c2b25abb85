// Fills a cleared table, or finds that a key repeats.
#include "clrt/join/runs.cl"

#if DIRECT

// Bit i of `pending` says whether keys[i] is a key. Returns whether one was there already.
bool insert_batch(global uint* table, Shape shape, const Key keys[BATCH], const uint rows[BATCH],
                  uint pending, global const Key* column) {
  bool repeated = false;
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    if (pending >> i & 1)
      repeated |= atomic_xchg(&table[slot_of(shape, keys[i])], rows[i]) != NO_ROW;
  }
  return repeated;
}

#else

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define EMPTY_SLOT (~0ul)
#define SLOTS_IN_BUCKET (8 / KEY_BYTES)

// A slot is claimed by one 64-bit compare-and-swap of its row and the low half of its hash. The
// high half of a 64-bit hash follows later and is not safe to read yet, so equal low halves are
// settled by the keys in the original `column`.
bool insert_batch(global uint* table, Shape shape, const Key keys[BATCH], const uint rows[BATCH],
                  uint pending, global const Key* column) {
  global ulong* words = (global ulong*)table;
  Key hashed[BATCH];
  uint at[BATCH];
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    hashed[i] = hash(keys[i]);
    at[i] = home_bucket(shape, hashed[i]);
  }
  bool repeated = false;
  for (uint slot = 0; pending && !repeated; slot = (slot + 1) % SLOTS_IN_BUCKET) {
    ulong owner[BATCH];
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      const ulong claim = upsample(rows[i], (uint)hashed[i]);
      if (pending >> i & 1) owner[i] = atom_cmpxchg(&words[2ul * at[i] + slot], EMPTY_SLOT, claim);
    }
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      if (!(pending >> i & 1)) continue;
      if (owner[i] == EMPTY_SLOT) {
        if (KEY_BYTES == 8) table[4ul * at[i] + 2] = high_half(hashed[i]);
        pending ^= 1u << i;
      } else if ((uint)owner[i] == (uint)hashed[i]) {
        repeated |= KEY_BYTES == 4 || column[owner[i] >> 32] == keys[i];
      }
      if (slot == SLOTS_IN_BUCKET - 1) at[i] = next_bucket(shape, at[i]);
    }
  }
  return repeated;
}

#endif

// Reads a word that other groups may be writing.
uint read_flag(global uint* flag) {
#if CLRT_PTX
  return *(volatile global uint*)flag;
#else
  return atomic_or(flag, 0);
#endif
}

// `keys`, `origins` and `bounds` are `column` as partition.cl leaves it; or `keys` is the column,
// and the other two are null. Once `repeated` is set the table is useless, so later groups skip it.
GROUP_KERNEL void insert_runs(global const Key* keys, ulong keys_offset, ulong keys_size,
                              global const ushort* restrict origins,
                              global const ushort* restrict bounds, uint slices,
                              global const Key* column, ulong column_offset, global uint* table,
                              Shape shape, global uint* repeated) {
  local Scratch scratch;
  const Run run = run_of_warp(bounds, keys_size, slices);
  if (group_broadcast(item() == 0 ? read_flag(repeated) : 0, &scratch)) return;
  const uint first_row = run.tile * TILE;

  for (uint first = run.begin + lane(); first < run.end; first += STRIDE) {
    Key batch[BATCH];
    uint rows[BATCH];
    const uint present = load_batch(keys + keys_offset + first_row, first, run.end, batch);
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      const uint row = first_row + first + i * WARP_SIZE;
      rows[i] = origins && (present >> i & 1) ? first_row + origins[row] : row;
    }
    if (insert_batch(table, shape, batch, rows, present, column + column_offset)) {
      atomic_xchg(repeated, 1);
      return;
    }
  }
}
