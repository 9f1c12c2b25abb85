// For the kernels of clrt::run_until and clrt::run_fused.
//
//   kernel void relax(CLRT_STEP, ...) {       kernel void relax(CLRT_FUSED_STEPS, ...) {
//     CLRT_STEP_GUARD;                          CLRT_EACH_STEP {
//     if (...) clrt_stop();                       if (...) clrt_stop();
//   }                                           }
//                                             }
//
// In both, `clrt_step` is the number of the step, from 0. Those six names are yours to use, and
// so is `clrt_changed`. Every other name here is the library's, and may change.
//
// The loop's flag is three words. The first is 0 until a step stops the loop, and then that step's
// tag. A guard lets a launch pass if it is 0 or its own tag. So every work-item of a launch decides
// alike, even while the flag is being raised: the stopping step runs to its end, and barriers stay
// safe.
//
// The other two are permits, for even steps and for odd ones, and the guard tests its own likewise.
// They are 0 unless the loop stops when nothing changes. Then a step runs only if the one before
// has written its tag there.
#ifndef CLRT_FLOW_STEP_CL
#define CLRT_FLOW_STEP_CL

// Each buffer among its arguments adds 8% to the cost of a launch on NVIDIA, and a number adds
// nothing. So where buffers are known to stay in place, a step gets the flag's address as a number.
#if CLRT_FIXED_ADDRESSES
#define CLRT_STEP ulong clrt_flag, ulong clrt_step
#else
#define CLRT_STEP global uint *clrt_flag, ulong clrt_step
#endif

// A kernel that takes CLRT_STEP begins with this, or the program is refused.
#define CLRT_STEP_GUARD               \
  local uint* const clrt_signals = 0; \
  enum { clrt_has_signals = 0 };      \
  if (clrt_is_past_the_stop((global uint*)clrt_flag, clrt_step)) return

#define CLRT_FUSED_STEPS global uint *clrt_flag, ulong2 clrt_steps  // the first, and their number

// Stands once, at the kernel's top level. Its body may `continue`, but not `break` or `return`.
// Code outside it runs in every launch, even past the stop, so it should only prepare.
// Each step sees all that the step before wrote.
#define CLRT_EACH_STEP                                                          \
  local uint clrt_signals[CLRT_SIGNALS];                                        \
  enum { clrt_has_signals = 1 };                                                \
  const uint clrt_tag_mask = -(uint)(clrt_flag[1] != 0);                        \
  for (ulong clrt_step = clrt_begin_steps(clrt_flag, clrt_steps, clrt_signals); \
       clrt_next_step(clrt_step, clrt_steps, clrt_tag_mask, clrt_signals); ++clrt_step)

// Makes this step the last. Any number of work-items may call it.
#define clrt_stop() clrt_raise((global uint*)clrt_flag, clrt_step, clrt_has_signals, clrt_signals)

// With LoopOptions::stop_when_unchanged, the first step in which nobody calls this is the last.
#define clrt_changed() \
  clrt_permit((global uint*)clrt_flag, clrt_step + 1, clrt_has_signals, clrt_signals)

// Steps within one launch also pass signals through local memory: two stops, then two permits. Odd
// and even steps read their own, so that a fast work-item's signal cannot reach a slow one that is
// still entering the same step.
#define CLRT_SIGNALS 4

// Never 0, and different for any two steps that are in flight together.
uint clrt_tag(ulong step) { return (uint)step | 0x80000000u; }

bool clrt_allows(uint word, ulong step) { return (word == 0) | (word == clrt_tag(step)); }

// The flag is null where the library runs one of its own kernels outside a loop.
bool clrt_is_past_the_stop(global const uint* flag, ulong step) {
  return flag && !(clrt_allows(flag[0], step) & clrt_allows(flag[1 + step % 2], step));
}

void clrt_raise(global uint* flag, ulong step, bool has_signals, local uint* signals) {
  if (flag) atomic_xchg(flag, clrt_tag(step));
  if (has_signals) atomic_xchg(&signals[(step + 1) % 2], 1);
}

// All write the same value, so plain stores will do, and those of a warp become one.
void clrt_permit(global uint* flag, ulong next, bool has_signals, local uint* signals) {
  const uint odd = next % 2;
  if ((has_signals ? signals[3 - odd] : flag[2 - odd]) == 0) return;
  flag[1 + odd] = clrt_tag(next);
  if (has_signals) signals[2 + odd] = clrt_tag(next);
}

void clrt_clear_signals(local uint* signals, global const uint* flag, ulong first) {
  signals[0] = signals[1] = 0;
  signals[2] = signals[3] = flag[1 + first % 2];
}

ulong clrt_begin_steps(global const uint* flag, ulong2 steps, local uint* signals) {
  if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {
    clrt_clear_signals(signals, flag, steps.x);
    signals[steps.x % 2] = *flag;
  }
  return steps.x;
}

// `tag_mask` is all ones if the loop has permits. Each instruction here shows in a short step's
// pace, so the launch ends by asking for a permit that nobody gives.
bool clrt_next_step(ulong step, ulong2 steps, uint tag_mask, local const uint* signals) {
  const uint permit = (uint)step == (uint)(steps.x + steps.y) ? 1 : clrt_tag(step) & tag_mask;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // the step before has ended
  return (signals[step % 2] | (signals[2 + step % 2] ^ permit)) == 0;
}

#endif
