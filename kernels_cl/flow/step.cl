// For the kernels of clrt::run_until and clrt::run_fused.
//
//   kernel void relax(CLRT_STEP, ...) {       kernel void relax(CLRT_FUSED_STEPS, ...) {
//     CLRT_STEP_GUARD;                          CLRT_EACH_STEP {
//     if (...) clrt_stop();                       if (...) clrt_stop();
//   }                                           }
//                                             }
//
// In both, `clrt_step` is the number of the step, from 0. Those six names are yours to use. Every
// other name here is the library's, and may change.
//
// The loop's flag is 0 until a step stops the loop, and then that step's tag. A guard lets a launch
// pass if the flag is 0 or its own tag. So every work-item of a launch decides alike, even while
// the flag is being raised: the stopping step runs to its end, and barriers stay safe.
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
#define CLRT_STEP_GUARD             \
  local uint* const clrt_stops = 0; \
  if (clrt_is_past_the_stop((global uint*)clrt_flag, clrt_step)) return

#define CLRT_FUSED_STEPS global uint *clrt_flag, ulong2 clrt_steps  // the first, and their number

// Stands once, at the kernel's top level. Its body may `continue`, but not `break` or `return`.
// Code outside it runs in every launch, even past the stop, so it should only prepare.
// Each step sees all that the step before wrote.
#define CLRT_EACH_STEP                                                        \
  local uint clrt_stops[2];                                                   \
  for (ulong clrt_step = clrt_begin_steps(clrt_flag, clrt_steps, clrt_stops); \
       clrt_next_step(clrt_step, clrt_steps, clrt_stops); ++clrt_step)

// Makes this step the last. Any number of work-items may call it.
#define clrt_stop() clrt_raise((global uint*)clrt_flag, clrt_step, clrt_stops)

// Never 0, and different for any two steps that are in flight together.
uint clrt_tag(ulong step) { return (uint)step | 0x80000000u; }

// The flag is null where the library runs one of its own kernels outside a loop.
bool clrt_is_past_the_stop(global const uint* flag, ulong step) {
  const uint stop = flag ? *flag : 0;
  return stop != 0 && stop != clrt_tag(step);
}

// Fused steps also pass the stop through local memory. Odd and even steps have a word each, so that
// a fast work-item's stop cannot reach a slow one that is still entering the same step.
void clrt_raise(global uint* flag, ulong step, local uint* stops) {
  if (flag) atomic_xchg(flag, clrt_tag(step));
  if (stops) atomic_xchg(&stops[step % 2], 1);
}

ulong clrt_begin_steps(global const uint* flag, ulong2 steps, local uint* stops) {
  if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {
    stops[steps.x % 2] = 0;
    stops[(steps.x + 1) % 2] = *flag;
  }
  return steps.x;
}

bool clrt_next_step(ulong step, ulong2 steps, local const uint* stops) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // the step before has ended
  return (stops[(step + 1) % 2] == 0) & (step - steps.x < steps.y);
}

#endif
