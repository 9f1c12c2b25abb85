// Loads and stores that tell the caches what will happen next, where the device has a way to.
#ifndef CLRT_CODEGEN_MEMORY_CL
#define CLRT_CODEGEN_MEMORY_CL

#if CLRT_PTX >= 8

#define DEFINE_LOAD(name, Type, instruction, constraint)                       \
  static inline Type name(global const Type* address) {                        \
    Type value;                                                                \
    asm volatile(instruction " %0, [%1];" : constraint(value) : "l"(address)); \
    return value;                                                              \
  }

static inline void store_once(global uint* address, uint value) {
  asm volatile("st.global.cs.u32 [%0], %1;" : : "l"(address), "r"(value));
}

static inline void store_once_wide(global ulong* address, ulong value) {
  asm volatile("st.global.cs.u64 [%0], %1;" : : "l"(address), "l"(value));
}

static inline void prefetch_line(global const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

#else

#define DEFINE_LOAD(name, Type, instruction, constraint) \
  static inline Type name(global const Type* address) { return *address; }

static inline void store_once(global uint* address, uint value) { *address = value; }
static inline void store_once_wide(global ulong* address, ulong value) { *address = value; }

static inline void prefetch_line(global const void* address) {
#if CLRT_PREFETCHES && (defined(__x86_64__) || defined(__aarch64__))
  __builtin_prefetch((const void*)(size_t)address);
#endif
}

#endif

#define LINE_BYTES 128

// Data that nobody reads again, and that should push nothing else out of the cache.
DEFINE_LOAD(load_once_short, short, "ld.global.cs.u16", "=h")
DEFINE_LOAD(load_once_ushort, ushort, "ld.global.cs.u16", "=h")
DEFINE_LOAD(load_once_int, int, "ld.global.cs.u32", "=r")
DEFINE_LOAD(load_once_uint, uint, "ld.global.cs.u32", "=r")
DEFINE_LOAD(load_once_long, long, "ld.global.cs.u64", "=l")
DEFINE_LOAD(load_once_ulong, ulong, "ld.global.cs.u64", "=l")
DEFINE_LOAD(load_once_float, float, "ld.global.cs.f32", "=f")
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
DEFINE_LOAD(load_once_double, double, "ld.global.cs.f64", "=d")
#endif
#define load_once_char(address) (*(address))  // inline PTX has no operand of one byte
#define load_once_uchar(address) (*(address))

// A small part of a line whose other parts other groups are about to read.
DEFINE_LOAD(load_shared_2, ushort, "ld.global.L2::128B.u16", "=h")
DEFINE_LOAD(load_shared_4, uint, "ld.global.L2::128B.u32", "=r")
DEFINE_LOAD(load_shared_8, ulong, "ld.global.L2::128B.u64", "=l")

#endif
