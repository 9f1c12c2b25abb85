#pragma once

#include <string>

namespace bench {

/// OpenCL C that draws random data on the device, where the inputs are too large to upload often.
inline const std::string random_source = R"(
// The i-th number of the SplitMix64 stream of `seed`.
ulong random_at(ulong seed, ulong i) {
  ulong x = seed + (i + 1) * 0x9e3779b97f4a7c15ul;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ x >> 27) * 0x94d049bb133111ebul;
  return x ^ x >> 31;
}

// A random bijection on numbers of `bits` bits.
ulong scramble(ulong seed, ulong x, uint bits) {
  for (uint round = 0; round < 4; ++round) {
    x = (x * (random_at(seed, 2 * round) | 1) + random_at(seed, 2 * round + 1)) << (64 - bits);
    x >>= 64 - bits;
    x ^= x >> (bits + 1) / 2;
  }
  return x;
}

// A random permutation of 0 to size - 1. The walk ends, at worst, where its cycle began.
ulong shuffle(ulong seed, ulong x, ulong size) {
  do x = scramble(seed, x, 64 - (uint)clz((size - 1) | 1));
  while (x >= size);
  return x;
}
)";

}  // namespace bench
