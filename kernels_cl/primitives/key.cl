// Keys are unsigned integers of KEY_BYTES bytes. Signed keys differ only in which is the lowest.
#ifndef CLRT_PRIMITIVES_KEY_CL
#define CLRT_PRIMITIVES_KEY_CL

#if KEY_BYTES == 4
typedef uint Key;
typedef uint4 Key4;
#else
typedef ulong Key;
typedef ulong4 Key4;
#endif

#endif
