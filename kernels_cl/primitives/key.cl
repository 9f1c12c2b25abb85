// Keys are unsigned integers of KEY_BYTES bytes. Signed keys differ only in which is the lowest.
#ifndef CLRT_PRIMITIVES_KEY_CL
#define CLRT_PRIMITIVES_KEY_CL

#include "clrt/codegen/memory.cl"

#if KEY_BYTES == 4
typedef uint Key;
#define load_key_once load_once_4
#define load_shared_key load_shared_4
#else
typedef ulong Key;
#define load_key_once load_once_8
#define load_shared_key load_shared_8
#endif

#endif
