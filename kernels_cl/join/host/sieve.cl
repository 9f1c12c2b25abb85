// A sieve is 2^(64 - shift) words, in one of which each build key has set two bits.
// Settings: Key; RUN, the rows that a work-item sifts.
#include "clrt/codegen/memory.cl"
#include "clrt/primitives/rows.cl"

typedef struct {
  ulong word;
  uint bits;
} Holes;

// Fibonacci hashing. Keys that are made to collide only get through.
INLINE Holes holes_for(Key key, uint shift) {
  const ulong hashed = key * 0x9e3779b97f4a7c15ul;
  const Holes holes = {hashed >> shift, 1u << (hashed >> 32) % 32 | 1u << (hashed >> 27) % 32};
  return holes;
}

GROUP_KERNEL void punch_sieve(global const Key* restrict keys, ulong keys_offset, ulong keys_size,
                              uint shift, global uint* restrict sieve) {
  keys += keys_offset;
  for (ulong row = first_row(); row < end_row(keys_size); row += GROUP_SIZE) {
    const Holes holes = holes_for(keys[row], shift);
    atomic_or(sieve + holes.word, holes.bits);
  }
}

// A bit for each of up to 64 keys that gets through. The loop has no branch, so it is vectorised.
INLINE ulong passing(global const Key* keys, uint count, uint shift, global const uint* sieve) {
  ulong passed = 0;
  for (uint i = 0; i < count; ++i) {
    const Holes holes = holes_for(keys[i], shift);
    passed |= (ulong)((holes.bits & ~sieve[holes.word]) == 0) << i;
  }
  return passed;
}

// Lists the rows that get through at the start of their run's part of `runs`, and counts them.
GROUP_KERNEL void sift_runs(global const Key* restrict keys, ulong keys_offset, ulong keys_size,
                            uint shift, global const uint* restrict sieve,
                            global ushort* restrict runs, global uint* restrict counts) {
  const ulong first = get_global_id(0) * RUN;
  const uint length = piece_length(first, keys_size, RUN);
  if (length == 0) return;
  keys += keys_offset + first;
  runs += first;
  uint count = 0;
  for (uint i = 0; i < length; i += 64) {
    for (uint j = 0; j < 64; j += 64 / sizeof(Key)) prefetch_line(keys + i + 256 + j);
    ulong passed = passing(keys + i, min(64u, length - i), shift, sieve);
    for (; passed != 0; passed &= passed - 1) runs[count++] = i + popcount(~passed & (passed - 1));
  }
  counts[get_global_id(0)] = count;
}

// Puts those lists end to end, as rows of the whole.
GROUP_KERNEL void join_runs(global const ushort* restrict runs, global const ulong* restrict starts,
                            ulong run_count, global uint* restrict rows) {
  const ulong run = get_global_id(0);
  if (run >= run_count) return;
  const ulong start = starts[run];
  const ulong count = starts[run + 1] - start;
  for (ulong i = 0; i < count; ++i) rows[start + i] = (uint)(run * RUN + runs[run * RUN + i]);
}
