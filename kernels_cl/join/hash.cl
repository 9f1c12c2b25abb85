// What the library's kernels and its users' must agree on about a hashed table (see table.cl).
#ifndef CLRT_JOIN_HASH_CL
#define CLRT_JOIN_HASH_CL

#define CLRT_NO_ROW 0xffffffffu

// The finalisers of MurmurHash3, which Austin Appleby placed in the public domain.
uint clrt_hash32(uint key) {
  key = (key ^ key >> 16) * 0x85ebca6bu;
  key = (key ^ key >> 13) * 0xc2b2ae35u;
  return key ^ key >> 16;
}

ulong clrt_hash64(ulong key) {
  key = (key ^ key >> 33) * 0xff51afd7ed558ccdul;
  key = (key ^ key >> 33) * 0xc4ceb9fe1a85ec53ul;
  return key ^ key >> 33;
}

// A hash's top 32 bits are a fraction that picks the slice; what is left of it picks the bucket.
uint clrt_slice_of(uint fraction, uint slices) { return mul_hi(fraction, slices); }
uint clrt_place_in_slice(uint fraction, uint slices, uint slice_size) {
  return mul_hi(fraction * slices, slice_size);
}
uint clrt_next_place(uint place, uint slice_size) { return place + 1 < slice_size ? place + 1 : 0; }

uint clrt_row_in(uint4 bucket, ulong hashed, uint key_bytes) {
  if (key_bytes == 8) return upsample(bucket.z, bucket.x) == hashed ? bucket.y : CLRT_NO_ROW;
  return bucket.x == (uint)hashed ? bucket.y : bucket.z == (uint)hashed ? bucket.w : CLRT_NO_ROW;
}

bool clrt_has_room(uint4 bucket, uint key_bytes) {
  return (key_bytes == 8 ? bucket.y : bucket.w) == CLRT_NO_ROW;
}

#endif
