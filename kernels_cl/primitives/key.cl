// For kernels whose setting Key is uint or ulong. Signed keys differ only in which is the lowest.
#ifndef CLRT_PRIMITIVES_KEY_CL
#define CLRT_PRIMITIVES_KEY_CL

#include "clrt/codegen/memory.cl"

enum { KEY_BYTES = sizeof(Key) };

Key load_key_once(global const Key* key) {
  if (KEY_BYTES == 4) return load_once_uint((global const uint*)key);
  return (Key)load_once_ulong((global const ulong*)key);
}

Key load_shared_key(global const Key* key) {
  if (KEY_BYTES == 4) return load_shared_4((global const uint*)key);
  return (Key)load_shared_8((global const ulong*)key);
}

#endif
