// Integers of 128 bits, in two's complement, for decimals and for results that may overflow.
#ifndef CLRT_QUERY_WIDE_CL
#define CLRT_QUERY_WIDE_CL

#include "clrt/codegen/group.cl"

typedef struct {
  ulong low;
  long high;
} Wide;

static Wide wide(ulong low, long high) {
  const Wide value = {low, high};
  return value;
}

static Wide wide_of(long value) { return wide(value, value >> 63); }
static ulong wide_low(Wide value) { return value.low; }
static long wide_high(Wide value) { return value.high; }
static bool wide_is_negative(Wide value) { return value.high < 0; }
static bool wide_equal(Wide a, Wide b) { return (a.low == b.low) & (a.high == b.high); }
static bool wide_less(Wide a, Wide b) { return a.high != b.high ? a.high < b.high : a.low < b.low; }

static bool wide_below(Wide a, Wide b) {  // as unsigned
  return a.high != b.high ? (ulong)a.high < (ulong)b.high : a.low < b.low;
}

static Wide wide_add(Wide a, Wide b) {
  const ulong low = a.low + b.low;
  return wide(low, (ulong)a.high + (ulong)b.high + (low < a.low));
}

// Whether it lies within 2^62 of 0, as most values of wide types do.
static bool wide_is_small(Wide a) {
  const Wide shifted = wide_add(a, wide(1ul << 62, 0));
  return (shifted.high | shifted.low >> 63) == 0;
}

static Wide wide_negate(Wide a) { return wide(-a.low, ~(ulong)a.high + (a.low == 0)); }
static Wide wide_abs(Wide a) { return a.high < 0 ? wide_negate(a) : a; }

static bool wide_add_overflows(Wide a, Wide b) {
  const long sum = wide_add(a, b).high;
  return ((a.high ^ sum) & (b.high ^ sum)) < 0;
}

// This is mul_hi, which PoCL makes of four multiplications.
static ulong high_of_product(ulong a, ulong b) {
#if defined(__x86_64__) || defined(__aarch64__)
  return (ulong)((unsigned __int128)a * b >> 64);
#else
  return mul_hi(a, b);
#endif
}

static Wide wide_multiply(Wide a, Wide b) {
  return wide(a.low * b.low, high_of_product(a.low, b.low) + a.low * b.high + a.high * b.low);
}

static Wide wide_product(long a, long b) {
  return wide((ulong)a * b, high_of_product(a, b) - (a >> 63 & b) - (b >> 63 & a));
}

// The lowest integer counts as an overflow. No decimal reaches it.
INLINE bool wide_multiply_overflows(Wide a, Wide b) {
  if (wide_is_small(a) & wide_is_small(b)) return false;
  a = wide_abs(a);
  b = wide_abs(b);
  const ulong high = a.high | b.high;
  const ulong other = a.high != 0 ? b.low : a.low;
  const ulong top = add_sat(high * other, high_of_product(a.low, b.low));
  return (a.high != 0 && b.high != 0) | (high_of_product(high, other) != 0) | ((long)top < 0);
}

// Of magnitudes. A division by 0 gives 0.
static Wide wide_long_division(Wide a, Wide b, Wide* remainder) {
  if ((a.high | b.high) == 0) {
    const ulong quotient = b.low != 0 ? a.low / b.low : 0;
    *remainder = wide(a.low - quotient * b.low, 0);
    return wide(quotient, 0);
  }
  Wide rest = wide(0, 0);
#pragma unroll 1
  for (uint bit = 0; bit < 128; ++bit) {  // `a` leaves at the top as the quotient enters below
    rest = wide_add(rest, rest);
    rest.low |= a.high < 0;
    a = wide_add(a, a);
    if (wide_below(rest, b)) continue;
    rest = wide_add(rest, wide_negate(b));
    a.low |= 1;
  }
  *remainder = rest;
  return a;
}

enum { HALF_AWAY, HALF_EVEN, DOWN, TOWARDS_ZERO };

// Of those that a long holds with room to spare.
INLINE long long_divide(long a, long b, uint rounding) {
  if (b == 0) return 0;
  const long quotient = a / b;
  const ulong rest = abs(a - quotient * b);
  const bool negative = (a ^ b) < 0;
  const ulong twice = 2 * rest + (rounding == HALF_AWAY ? 1 : quotient & 1);
  const bool away =
      rounding <= HALF_EVEN ? twice > abs(b) : rounding == DOWN && negative && rest != 0;
  return quotient + (negative ? -(long)away : away);
}

static Wide large_divide(Wide a, Wide b, uint rounding) {
  const bool negative = (a.high ^ b.high) < 0;
  Wide rest;
  const Wide quotient = wide_long_division(wide_abs(a), wide_abs(b), &rest);
  Wide twice = wide_add(rest, rest);  // and one more, where a half goes away from 0
  twice.low |= rounding == HALF_AWAY ? 1 : quotient.low & 1;
  const bool away = rounding <= HALF_EVEN ? wide_below(wide_abs(b), twice)
                                          : rounding == DOWN && negative && (rest.low | rest.high);
  const Wide magnitude = wide_add(quotient, wide(away, 0));
  return negative ? wide_negate(magnitude) : magnitude;
}

// Where the divisor is a constant, as in rounding, the usual case becomes a multiplication.
INLINE Wide wide_divide(Wide a, Wide b, uint rounding) {
  if (wide_is_small(a) & wide_is_small(b)) return wide_of(long_divide(a.low, b.low, rounding));
  return large_divide(a, b, rounding);
}

static Wide wide_remainder(Wide a, Wide b) {
  Wide rest;
  wide_long_division(wide_abs(a), wide_abs(b), &rest);
  return a.high < 0 ? wide_negate(rest) : rest;
}

static long long_remainder(long a, long b) { return b != 0 ? a % b : 0; }

#ifdef cl_khr_fp64

static double wide_to_double(Wide a) {
  const Wide magnitude = wide_abs(a);
  const double value = (double)(ulong)magnitude.high * 0x1p64 + (double)magnitude.low;
  return a.high < 0 ? -value : value;
}

// Of a whole number. One that is too large, or NaN, gives 0.
static Wide wide_of_double(double value) {
  const double magnitude = fabs(value) < 0x1p127 ? fabs(value) : 0;
  const double high = floor(magnitude * 0x1p-64);
  const Wide result = wide((ulong)(magnitude - high * 0x1p64), (long)high);
  return value < 0 ? wide_negate(result) : result;
}

// In these two a power of ten is `high` + `low`, and fma recovers what a first result has lost.
static double decimal_to_double(Wide units, double high, double low) {
  const double head = wide_to_double(units);
  const double quotient = head / high;
  if ((fabs(head) < 0x1p53 && low == 0) || fabs(head) == 0x1p127) return quotient;
  const double tail = wide_to_double(wide_add(units, wide_negate(wide_of_double(head))));
  return quotient + (fma(-quotient, high, head) + tail - quotient * low) / high;
}

// A product that a double resolves is rounded as it stands, so that 1.115 becomes 1.12.
static Wide decimal_of_double(double value, double high, double low) {
  const double product = fabs(value) * high;
  Wide units = wide_of_double(round(product));
  if (product >= 0x1p52 && product < 0x1p127) {
    units = wide_add(units, wide_of_double(floor(fma(fabs(value), high, -product) + 0.5)));
    units = wide_add(units, wide_of_double(round(fabs(value) * low)));
  }
  return value < 0 ? wide_negate(units) : units;
}

#endif

#endif
