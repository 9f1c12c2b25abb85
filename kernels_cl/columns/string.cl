#ifndef CLRT_COLUMNS_STRING_CL
#define CLRT_COLUMNS_STRING_CL

// Users' predicates see this type, so its names are public.
typedef struct {
  global const char* bytes;
  ulong size;
} String;

#endif
