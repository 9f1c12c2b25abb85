// Atomic access to words of 64 bits in global memory. A device that has no such atomics guards each
// word with one of the `locks`, which start as zeros. On any other device they are null.
#ifndef CLRT_AGGREGATE_ATOMICS_CL
#define CLRT_AGGREGATE_ATOMICS_CL

#include "clrt/codegen/group.cl"

// These read a word that others may be changing, and may get an older value. That is a plain load
// on the hardware that is known to make it in one piece.
#if CLRT_PTX || defined(__x86_64__) || defined(__aarch64__)
#define PEEK(word) (*(word))
#define PEEK_32(word) (*(word))
#else
#define PEEK(word) atom_add(word, 0)
#define PEEK_32(word) atomic_add(word, 0)
#endif

#if CLRT_INT64_ATOMICS

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// Stores `next` if the word holds `seen`, and returns what it held.
INLINE ulong exchange_if(global ulong* word, ulong seen, ulong next, global uint* locks) {
  return atom_cmpxchg(word, seen, next);
}

INLINE ulong peek(global ulong* word, global uint* locks) { return PEEK(word); }

#else

#define LOCKS 1024  // as in group_states.hpp

INLINE ulong flip_halves(global uint* halves, ulong bits) {
  return upsample(atomic_xor(halves + 1, (uint)(bits >> 32)), atomic_xor(halves, (uint)bits));
}

// Lanes that miss the lock take the same steps as its holder, to no effect, so lanes in lockstep
// cannot deadlock. OpenCL 1.2 has no fence for the whole device, so each step takes an operand from
// the one before.
static ulong exchange_if(global ulong* word, ulong seen, ulong next, global uint* locks) {
  global uint* lock = locks + (size_t)word / sizeof(ulong) % LOCKS;
  for (;;) {
    const uint missed = atomic_or(lock, 1u);
    global uint* halves = (global uint*)word + missed / 2;
    const ulong held = flip_halves(halves, 0);
    const ulong again = flip_halves(halves, !missed && held == seen ? held ^ next : 0);
    atomic_and(lock, missed | (again != held));
    if (!missed) return held;
  }
}

INLINE ulong peek(global ulong* word, global uint* locks) { return exchange_if(word, 0, 0, locks); }

#endif

#endif
