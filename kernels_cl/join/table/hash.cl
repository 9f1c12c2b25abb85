// What the library's kernels and its users' must agree on about a hashed table (see hashed.cl).
#ifndef CLRT_JOIN_TABLE_HASH_CL
#define CLRT_JOIN_TABLE_HASH_CL

#define CLRT_NO_ROW 0xffffffffu

// Bijections whose top bits depend on every bit of the key: MurmurHash3's finalisers, which Austin
// Appleby placed in the public domain, less the last step, which serves the low bits.
uint clrt_hash32(uint key) {
  key = (key ^ key >> 16) * 0x85ebca6bu;
  return (key ^ key >> 13) * 0xc2b2ae35u;
}

ulong clrt_hash64(ulong key) {
  key = (key ^ key >> 33) * 0xff51afd7ed558ccdul;
  return (key ^ key >> 33) * 0xc4ceb9fe1a85ec53ul;
}

// This is mul_hi, which PoCL makes of four multiplications.
uint clrt_scale(uint fraction, uint size) { return (uint)((ulong)fraction * size >> 32); }

// A hash's top 32 bits are a fraction that picks the slice; what is left of it picks the bucket.
uint clrt_slice_of(uint fraction, uint slices) { return clrt_scale(fraction, slices); }
uint clrt_place_in_slice(uint fraction, uint slices, uint slice_size) {
  return clrt_scale(fraction * slices, slice_size);
}
uint clrt_next_place(uint place, uint slice_size) { return place + 1 < slice_size ? place + 1 : 0; }

// In a whole table, a search takes both buckets of a 32-byte sector before the next sector, since
// one read from the cache brings both. It counts up from the even place, and flips the lowest bit
// of each place by this side, so that half of the keys start on either side of their sector.
uint clrt_sector_side(uint place, bool whole) { return place & whole; }

// An empty slot's row is all ones, like CLRT_NO_ROW. There is no branch for a CPU to mispredict.
uint clrt_row_in(uint4 bucket, ulong hashed, uint key_bytes) {
  if (key_bytes == 8) return bucket.y | -(uint)(upsample(bucket.z, bucket.x) != hashed);
  return (bucket.y | -(uint)(bucket.x != (uint)hashed)) &
         (bucket.w | -(uint)(bucket.z != (uint)hashed));
}

// Whether the bucket holds the key, or has the room in which the key would have been put.
bool clrt_ends_search(uint4 bucket, ulong hashed, uint key_bytes) {
  const ulong first =
      key_bytes == 8 ? upsample(bucket.z, bucket.x) ^ hashed : bucket.x ^ (uint)hashed;
  const uint second = key_bytes == 8 ? 1 : bucket.z ^ (uint)hashed;
  const uint top_row = key_bytes == 8 ? bucket.y : max(bucket.y, bucket.w);
#if CLRT_PTX
  return (first == 0) | (second == 0) | (top_row == CLRT_NO_ROW);
#else
  return min(first, (ulong)min(second, ~top_row)) == 0;  // a CPU's compiler makes branches of ors
#endif
}

#endif
