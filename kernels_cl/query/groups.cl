// What a group-by needs beside aggregate/states.cl: a hashed table of keys, and the states that do
// not fit a word.
#ifndef CLRT_QUERY_GROUPS_CL
#define CLRT_QUERY_GROUPS_CL

#include "clrt/aggregate/order.cl"
#include "clrt/aggregate/states.cl"
#include "clrt/query/text.cl"
#include "clrt/query/wide.cl"

// The table is ulong keys[slots][words], searched linearly. A key's words have 63 bits, and the top
// bit marks one that is taken. They are claimed in order, each by whoever agrees with those before
// it, so a slot ends up with all of one key, and nobody ever waits.
#define TAKEN (1ul << 63)

// Runs its body on each slot in turn, until that breaks out. It is one statement, and does
// nothing once a search has failed.
#define SEARCH(slot, hash, slots, most_tries)                                           \
  for (uint tries = (slot = (uint)(hash) & ((slots)-1), fault == MUST_RETRY ? ~0u : 0); \
       tries < (most_tries) || (fault = MUST_RETRY, false);                             \
       ++tries, slot = (slot + 1) & ((slots)-1))

// Returns what the word holds afterwards.
INLINE ulong settle(global ulong* word, ulong value, global uint* locks) {
  ulong held = peek(word, locks);
  if (held == 0) held = exchange_if(word, 0, value | TAKEN, locks);
  return held == 0 ? value : held & ~TAKEN;
}

INLINE bool claim(global ulong* word, ulong value, global uint* locks) {
  return settle(word, value, locks) == value;
}

INLINE bool claim_string(global ulong* word, ulong span, Text text, global uint* locks) {
  const ulong held = settle(word, span, locks);
  return held == span || strings_equal(string_of(text, held), string_of(text, span));
}

// Keeps the span of the highest string, or with a `sign` of -1 of the lowest.
static void keep_extreme_string(global ulong* word, ulong span, Text text, int sign,
                                global uint* locks) {
  for (ulong seen = peek(word, locks);;) {
    if (seen != 0 && sign * compare_strings(string_of(text, span), string_of(text, seen)) <= 0)
      return;
    const ulong found = exchange_if(word, seen, span | TAKEN, locks);
    if (found == seen) return;
    seen = found;
  }
}

// NVIDIA's mem_fence orders memory only for the work-group.
static void fence_for_device(void) {
#if CLRT_PTX
  asm volatile("membar.gl;" ::: "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

// Whether the words hold at least `value`. They only grow, and the low one is written first, so
// this needs no lock.
static bool holds_at_least(global ulong* high, global ulong* low, Wide value, global uint* locks) {
  const ulong held = exchange_if(high, 0, 0, locks);
  if (held != (ulong)value.high) return held > (ulong)value.high;
  fence_for_device();
  return exchange_if(low, 0, 0, locks) >= value.low;
}

// Keeps the highest of unsigned 128-bit values, in three words: high, low and a lock. Lanes that
// miss the lock take the same steps as its holder, to no effect. With a branch instead, a compiler
// may move the holder's steps behind the loop, and lanes in lockstep then wait for ever.
static void keep_highest_wide(global ulong* high, uint slots, Wide value, global uint* locks) {
  global ulong* low = high + slots;
  global uint* lock = (global uint*)(low + slots);
  while (!holds_at_least(high, low, value, locks)) {
    const uint missed = atomic_or(lock, 1u);
    fence_for_device();
    const Wide held = wide(exchange_if(low, 0, 0, locks), exchange_if(high, 0, 0, locks));
    const ulong change = ((ulong)missed - 1) & -(ulong)wide_below(held, value);
    exchange_if(low, held.low, bitselect(held.low, value.low, change), locks);
    fence_for_device();
    exchange_if(high, held.high, bitselect((ulong)held.high, (ulong)value.high, change), locks);
    fence_for_device();
    atomic_and(lock, missed);
  }
}

#ifdef cl_khr_fp64

// Two doubles in the halves of a Wide: a value and its rounding error, or a spread. That is the
// mean of some values and the sum of their squared distances from it.
static Wide two_doubles(double low, double high) { return wide(as_ulong(low), as_long(high)); }

// A group adds up distances from a pivot, which is the first mean to reach it. Sums of the values
// themselves would lose a small spread in a large mean. The word holds the pivot's bits, inverted.
INLINE double pivot_of(global ulong* table, ulong index, Wide spread, global uint* locks) {
  ulong held = peek(table + index, locks);
  if (held == 0) held = exchange_if(table + index, 0, ~spread.low, locks);
  return as_double(held == 0 ? spread.low : ~held);
}

static Wide precise_product(double a, double b, double addend) {
  const double product = fma(a, b, 0.0);  // which no compiler fuses with a later sum
  return two_doubles(product, fma(a, b, -product) + addend);
}

// What the spread of `count` values adds to the sum of distances, and to that of their squares.
INLINE Wide distances_of(double count, Wide spread, double pivot) {
  return precise_product(count, as_double(spread.low) - pivot, 0);
}

INLINE Wide squares_of(double count, Wide spread, double pivot) {
  const Wide sum = distances_of(count, spread, pivot);
  const double distance = as_double(spread.low) - pivot;
  return precise_product(as_double(sum.low), distance,
                         as_double(sum.high) * distance + as_double(spread.high));
}

// Where the pivot is an outlier, the sum of squares and the square of the sum still cancel. That is
// why they have twice the precision.
static Wide spread_of(double count, ulong pivot_word, Wide sum, Wide squares) {
  const double mean = (as_double(sum.low) + as_double(sum.high)) / count;
  const double excess = fma(-mean, count, as_double(sum.low)) + as_double(sum.high);
  const Wide product = precise_product(mean, as_double(sum.low), 0);
  const double small = as_double(squares.high) - as_double(product.high) -
                       mean * (as_double(sum.high) + excess) - excess * excess / count;
  const double central = (as_double(squares.low) - as_double(product.low)) + small;
  return two_doubles(as_double(~pivot_word) + mean, central < 0 ? 0 : central);
}

static double variance_of(double count, Wide spread) {
  return as_double(spread.high) / (count - 1);
}

#endif

#endif
