// What each aggregate does: a Value becomes a State, states are combined, and the last becomes a
// Result. A State is uint or ulong, and 0 is always the state of no rows. Floats travel as their
// bits, so only their sums need the device to support them.
#define COUNT 0
#define INTEGER_SUM 1
#define FLOAT_SUM 2
#define INTEGER_EXTREME 3
#define FLOAT_EXTREME 4

#if AGGREGATE < INTEGER_EXTREME

typedef State Result;

State state_of(global const Value* values, uint row, State flip) {
  return AGGREGATE == COUNT ? 1 : values[row];
}

State combine(State one, State other) {
#if AGGREGATE != FLOAT_SUM
  return one + other;
#elif STATE_BYTES == 4
  return as_uint(as_float(one) + as_float(other));
#else
  return as_ulong(as_double(one) + as_double(other));
#endif
}

Result result_of(State state, State flip) { return state; }

#else

// Every extreme is the maximum of unsigned integers. `flip` has the sign bit of a signed integer,
// and is complemented for a minimum.
typedef Value Result;

#define SIGN ((State)1 << (8 * STATE_BYTES - 1))
#define INFINITE ((State)(STATE_BYTES == 4 ? 0x7f800000 : 0x7ff0000000000000))

State state_of(global const Value* values, uint row, State flip) {
  State bits = values[row];
  if (AGGREGATE == FLOAT_EXTREME) {
    bits = (bits & ~SIGN) > INFINITE ? ~SIGN : bits;  // every NaN becomes the highest
    bits = bits & SIGN ? ~bits : bits | SIGN;
  }
  return bits ^ flip;
}

State combine(State one, State other) { return max(one, other); }

Result result_of(State state, State flip) {
  const State bits = state ^ flip;
  if (AGGREGATE == FLOAT_EXTREME) return (Result)(bits & SIGN ? bits & ~SIGN : ~bits);
  return (Result)bits;
}

#endif
