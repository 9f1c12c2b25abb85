// A sum of floats, in twice their precision and without fp64: the rounded sum, and what rounding
// has lost. The error of an addition is Knuth's two-sum.
#ifndef CLRT_AGGREGATE_FLOAT_PAIR_CL
#define CLRT_AGGREGATE_FLOAT_PAIR_CL

ulong add_float_pairs(ulong one_bits, ulong other_bits) {
  const float2 one = as_float2(one_bits);
  const float2 other = as_float2(other_bits);
  const float sum = one.x + other.x;
  const float from_other = sum - one.x;
  const float lost = (one.x - (sum - from_other)) + (other.x - from_other) + (one.y + other.y);
  const float rounded = sum + lost;
  return as_ulong(isfinite(rounded) ? (float2)(rounded, lost - (rounded - sum)) : (float2)(sum, 0));
}

#endif
