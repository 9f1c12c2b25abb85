// What generated kernels need to turn keys into codes, and to compare them.
#ifndef CLRT_JOIN_KEYS_CODES_CL
#define CLRT_JOIN_KEYS_CODES_CL

#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"
#include "clrt/join/table/hash.cl"

// Unlike the table's hash, this mixes into the low bits too, so it can be chained.
static ulong stir(ulong value) {
  value = clrt_hash64(value);
  return value ^ value >> 32;
}

// Up to eight bytes from `first`, padded with zeros.
static ulong word_at(String string, ulong first) {
  global const uchar* bytes = (global const uchar*)string.bytes + first;
  if (first + 8 <= string.size) return as_ulong(vload8(0, bytes));
#if GROUP_SIZE == 1  // a CPU reads the tail in loads that overlap, and not in a loop
  const uint rest = string.size - first;
  if (rest >= 4) {
    return as_uint(vload4(0, bytes)) | (ulong)as_uint(vload4(0, bytes + rest - 4))
                                           << 8 * (rest - 4);
  }
  return bytes[0] | bytes[rest / 2] << 8 * (rest / 2) | bytes[rest - 1] << 8 * (rest - 1);
#else
  ulong word = 0;
  for (uint i = 0; first + i < string.size; ++i) word |= (ulong)bytes[i] << 8 * i;
  return word;
#endif
}

static ulong string_digest(String string, ulong seed) {
  ulong digest = stir(string.size ^ seed);
  for (ulong i = 0; i < string.size; i += 8) digest = stir(digest ^ word_at(string, i));
  return digest;
}

static bool strings_equal(String one, String other) {
  bool equal = one.size == other.size;
  for (ulong i = 0; equal && i < one.size; i += 8) equal = word_at(one, i) == word_at(other, i);
  return equal;
}

// Gives both zeros one pattern of bits, and all NaNs another, without any floating-point unit.
static ulong canonical_float(ulong bits, uint bytes) {
  const ulong infinity = bytes == 4 ? 0x7f800000ul : 0x7ff0000000000000ul;
  const ulong magnitude = bits & ~(1ul << (8 * bytes - 1));
  return magnitude == 0 ? 0 : magnitude > infinity ? infinity + 1 : bits;
}

#endif
