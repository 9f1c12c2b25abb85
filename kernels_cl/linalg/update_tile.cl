// A group's work on VECTOR_TILE elements from `first`, in a pass over vectors of `size`.

#define VECTOR_ITEMS (VECTOR_TILE / GROUP_SIZE)

INLINE void update_tile(Inputs in, Site site, ulong first, ulong size, Real sums[]) {
  // A target may be an input too, so all reads come before the first write, to be in flight
  // together.
  Real results[VECTOR_ITEMS][RESULTS];
  UNROLL
  for (uint k = 0; k < VECTOR_ITEMS; ++k) {
    const ulong i = first + tile_place(k, VECTOR_ITEMS);
    if (i < size) compute(in, site, i, 0, results[k], sums);
  }
  UNROLL
  for (uint k = 0; k < VECTOR_ITEMS; ++k) {
    const ulong i = first + tile_place(k, VECTOR_ITEMS);
    if (i < size) store(in, site, i, results[k]);
  }
}
