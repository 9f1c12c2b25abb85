// What the lanes of a warp do together. A warp is WARP_SIZE neighbouring work-items:
//
//   CLRT_PTX          one of NVIDIA's warps, through inline PTX
//   CLRT_SHUFFLES     one of Intel's sub-groups, through its shuffles
//   CLRT_SUB_GROUPS   all or half of a sub-group, through local memory and the sub-group's barrier
//   otherwise         nothing that the hardware knows, through local memory and the group's barrier
//
// Because of those barriers, every work-item of the group must make each call. On a CPU,
// GROUP_SIZE and WARP_SIZE are 1, and all of this compiles to nothing.
#ifndef CLRT_CODEGEN_WARP_CL
#define CLRT_CODEGEN_WARP_CL

#if CLRT_SUB_GROUPS && !CLRT_SHUFFLES
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Each kernel that can call these functions must get sub-groups of the size that they expect.
#if CLRT_REQUIRED_SUB_GROUP
#undef kernel
#define kernel __kernel __attribute__((intel_reqd_sub_group_size(CLRT_REQUIRED_SUB_GROUP)))
#endif

#define WARPS (GROUP_SIZE / WARP_SIZE)
#define LAST_LANE (WARP_SIZE - 1)

// Before a loop across the lanes. AMD's profile is tested on Intel's runtime for CPUs, whose
// compiler takes minutes over unrolled barriers of a sub-group.
#if CLRT_SUB_GROUPS && !CLRT_SHUFFLES && defined(cl_intel_subgroups)
#define KEEPS_LOOPS
#define WARP_STEPS _Pragma("unroll 1")
#else
#define WARP_STEPS
#endif

// The local memory behind these functions and those of group.cl. A kernel declares one.
typedef struct {
  ulong warps[WARPS];
  uint items[CLRT_PTX || CLRT_SHUFFLES ? 1 : GROUP_SIZE];
} Scratch;

uint item(void) {
#if CLRT_SUB_GROUPS  // nothing promises that a sub-group's local ids are neighbours
  return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
#else
  return GROUP_SIZE == 1 ? 0 : (uint)get_local_id(0);
#endif
}
uint lane(void) { return item() % WARP_SIZE; }
uint warp(void) { return item() / WARP_SIZE; }

// How many of the lanes in `mask` come before this one.
uint lanes_before(uint mask) { return popcount(mask & ((1u << lane()) - 1)); }

void group_barrier(void) {
#if GROUP_SIZE > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#if CLRT_PTX

void warp_barrier(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

// The `value` of lane `source`.
uint warp_read(uint value, uint source, local Scratch* scratch) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(source));
  return value;
}

// The lanes whose `flag` is set.
uint warp_ballot(bool flag, local Scratch* scratch) {
  uint mask;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(mask)
               : "r"((uint)flag));
  return mask;
}

#elif CLRT_SHUFFLES

void warp_barrier(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }

uint warp_read(uint value, uint source, local Scratch* scratch) {
  return intel_sub_group_shuffle(value, source);
}

uint warp_ballot(bool flag, local Scratch* scratch) {
  return sub_group_reduce_add((uint)flag << lane());
}

#else

void warp_barrier(void) {
#if CLRT_SUB_GROUPS
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#else
  group_barrier();
#endif
}

// Returns the warp's values. They stay readable until the next call.
local const uint* warp_publish(uint value, local Scratch* scratch) {
  warp_barrier();  // the last call's readers are done
  scratch->items[item()] = value;
  warp_barrier();
  return scratch->items + warp() * WARP_SIZE;
}

uint warp_read(uint value, uint source, local Scratch* scratch) {
  return WARP_SIZE == 1 ? value : warp_publish(value, scratch)[source];
}

uint warp_peers(uint byte, local Scratch* scratch) {
  if (WARP_SIZE == 1) return 1;
  local const uint* bytes = warp_publish(byte, scratch);
  uint peers = 0;
  WARP_STEPS
  for (uint other = 0; other < WARP_SIZE; ++other) peers |= (uint)(bytes[other] == byte) << other;
  return peers;
}

uint warp_ballot(bool flag, local Scratch* scratch) {
  const uint peers = warp_peers(flag, scratch);
  return flag ? peers : ~peers & (~0u >> (32 - WARP_SIZE));
}

#endif

#if CLRT_PTX || CLRT_SHUFFLES
// The lanes that agree with this one on a `bit` of their values. From the plain form NVIDIA's
// compiler makes a sort an eighth slower.
uint warp_agreeing(uint value, uint bit, local Scratch* scratch) {
  uint mask;
#if CLRT_PTX
  asm volatile(
      "{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
      "vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
      : "=&r"(mask)
      : "r"(value), "r"(bit));
  return mask;
#else
  mask = warp_ballot(value & bit, scratch);
  return value & bit ? mask : ~mask;
#endif
}

// The lanes that hold the same byte as this one. Eight ballots beat NVIDIA's match instruction,
// which takes a turn for each distinct value.
uint warp_peers(uint byte, local Scratch* scratch) {
  uint peers = ~0u >> (32 - WARP_SIZE);
#pragma unroll
  for (uint bit = 1; bit < 256; bit *= 2) peers &= warp_agreeing(byte, bit, scratch);
  return peers;
}
#endif

ulong warp_read_wide(ulong value, uint source, local Scratch* scratch) {
  const uint high = warp_read((uint)(value >> 32), source, scratch);
  return upsample(high, warp_read((uint)value, source, scratch));
}

// The sum of `value` over this lane and those before it.
ulong warp_inclusive_sum(ulong value, local Scratch* scratch) {
  WARP_STEPS
  for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
    const ulong earlier = warp_read_wide(value, (lane() - distance) % WARP_SIZE, scratch);
    value += lane() >= distance ? earlier : 0;
  }
  return value;
}

// The same, where the sum fits 32 bits.
uint warp_inclusive_count(uint value, local Scratch* scratch) {
  WARP_STEPS
  for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
    const uint earlier = warp_read(value, (lane() - distance) % WARP_SIZE, scratch);
    value += lane() >= distance ? earlier : 0;
  }
  return value;
}

// Gives the lanes that `keep` consecutive places from `*cursor`, and moves the cursor past them.
uint warp_append(bool keep, uint* cursor, local Scratch* scratch) {
  const uint kept = warp_ballot(keep, scratch);
  const uint place = *cursor + lanes_before(kept);
  *cursor += popcount(kept);
  return place;
}

#endif
