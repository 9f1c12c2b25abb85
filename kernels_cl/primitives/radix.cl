// Keys as unsigned integers in the order that is wanted. The settings are Key, an unsigned type
// that holds a key's bits, and IS_FLOAT.
#ifndef CLRT_PRIMITIVES_RADIX_CL
#define CLRT_PRIMITIVES_RADIX_CL

#include "clrt/codegen/group.cl"

#define DIGITS 256

typedef struct {
  ulong lowest;  // the sign bit, for signed keys of unknown range
  ulong flip;    // all ones to descend
} Radix;

// A float as a signed integer. The two zeros are equal, and all NaNs are equal and above infinity.
Key float_ordinal(Key bits) {
  const Key infinity = (Key)(sizeof(Key) == 4 ? 0x7f800000ul : 0x7ff0000000000000ul);
  const Key magnitude = bits & (Key) ~(Key)0 >> 1;
  return magnitude > infinity ? infinity + 1 : magnitude == bits ? magnitude : -magnitude;
}

Key radix_of(Key key, Radix radix) {
  return ((IS_FLOAT ? float_ordinal(key) : key) - (Key)radix.lowest) ^ (Key)radix.flip;
}

uint digit_of(Key key, Radix radix, uint shift) { return (radix_of(key, radix) >> shift) % DIGITS; }

#endif
