// How a value is combined into a word of a group's state. Every operation has 0 as its identity, so
// a table starts as zeros, and a value of 0 need not be applied. Each returns its excess: what the
// word could not take.
#ifndef CLRT_AGGREGATE_WORDS_CL
#define CLRT_AGGREGATE_WORDS_CL

#include "clrt/aggregate/atomics.cl"

enum {
  ADD,          // modulo 2^64
  ADD_EXACT,    // of longs; the excess is the multiple of 2^64 that the sum has lost: 1, 0 or -1
  ADD_REAL,     // of doubles
  ADD_PRECISE,  // the same; the excess is the rounding error, by Knuth's two-sum
  MAXIMUM,      // of ulongs
};

INLINE ulong combined(uint operation, ulong word, ulong value) {
#ifdef cl_khr_fp64
  if (operation == ADD_REAL || operation == ADD_PRECISE) {
    return as_ulong(as_double(word) + as_double(value));
  }
#endif
  return operation == MAXIMUM ? max(word, value) : word + value;
}

INLINE ulong excess_of(uint operation, ulong word, ulong value) {
  const ulong sum = combined(operation, word, value);
#ifdef cl_khr_fp64
  if (operation == ADD_PRECISE) {
    const double from_value = as_double(sum) - as_double(word);
    return as_ulong((as_double(word) - (as_double(sum) - from_value)) +
                    (as_double(value) - from_value));
  }
#endif
  const bool wrapped = operation == ADD_EXACT && (long)((word ^ sum) & (value ^ sum)) < 0;
  return wrapped ? (long)value >> 63 | 1 : 0;
}

// `exchange` tries to turn `seen` into `next`, and gives what it found.
#define RETURN_BY_EXCHANGE(operation, value, first_look, exchange) \
  for (ulong seen = first_look;;) {                                \
    const ulong next = combined(operation, seen, value);           \
    if (operation == MAXIMUM && next == seen) return 0;            \
    const ulong found = exchange;                                  \
    if (found == seen) return excess_of(operation, seen, value);   \
    seen = found;                                                  \
  }

// Integers add up 32 bits at a time. The high half is rarely needed.
#define RETURN_BY_HALVES(operation, value, halves)                 \
  const uint low = (uint)value;                                    \
  const bool carry = atomic_add(halves, low) > ~low;               \
  const long high = ((long)value >> 32) + carry;                   \
  if (high == 0) return 0;                                         \
  const long sum = (int)atomic_add(halves + 1, (uint)high) + high; \
  return operation == ADD_EXACT ? (sum - (int)sum) >> 32 : 0;

INLINE ulong update_global(uint operation, global ulong* word, ulong value, global uint* locks) {
  if (value == 0) return 0;
  if (operation <= ADD_EXACT) {
#if CLRT_INT64_ATOMICS
    return excess_of(operation, atom_add(word, value), value);
#else
    RETURN_BY_HALVES(operation, value, (global uint*)word)
#endif
  }
#if CLRT_PTX
  if (operation != MAXIMUM) {
    double earlier;
    asm volatile("atom.global.add.f64 %0, [%1], %2;"
                 : "=d"(earlier)
                 : "l"(word), "d"(as_double(value)));
    return excess_of(operation, as_ulong(earlier), value);
  }
#endif
  RETURN_BY_EXCHANGE(operation, value, peek(word, locks), exchange_if(word, seen, next, locks))
}

INLINE bool can_update_local(uint operation) {
  return CLRT_INT64_ATOMICS || operation <= ADD_EXACT;
}

// GPUs add only 32 bits atomically in local memory.
INLINE ulong update_local(uint operation, local ulong* word, ulong value) {
  if (value == 0) return 0;
#if CLRT_INT64_ATOMICS
  if (operation > ADD_EXACT) {
    RETURN_BY_EXCHANGE(operation, value, PEEK(word), atom_cmpxchg(word, seen, next))
  }
#endif
  RETURN_BY_HALVES(operation, value, (local uint*)word)
}

INLINE ulong update_own(uint operation, local ulong* word, ulong value) {
  const ulong earlier = *word;
  *word = combined(operation, earlier, value);
  return excess_of(operation, earlier, value);
}

#endif
