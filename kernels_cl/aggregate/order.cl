// Maps the bits of floats to unsigned integers in the same order, and back. NaN is above every
// number, and -0.0 below 0.0. It needs no floating-point unit.
#ifndef CLRT_AGGREGATE_ORDER_CL
#define CLRT_AGGREGATE_ORDER_CL

static ulong float_rank(ulong bits, uint bytes) {
  const ulong sign = 1ul << (8 * bytes - 1);
  const ulong infinity = bytes == 4 ? 0x7f800000ul : 0x7ff0000000000000ul;
  bits = (bits & ~sign) > infinity ? sign - 1 : bits;
  return bits & sign ? ~bits & (sign - 1) : bits | sign;
}

static ulong float_of_rank(ulong rank, uint bytes) {
  const ulong sign = 1ul << (8 * bytes - 1);
  return rank & sign ? rank & ~sign : (~rank & (sign - 1)) | sign;
}

#endif
