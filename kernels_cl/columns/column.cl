// How kernels read the parts of a Column.
#ifndef CLRT_COLUMNS_COLUMN_CL
#define CLRT_COLUMNS_COLUMN_CL

#include "clrt/columns/string.cl"

#define NO_ROW 0xffffffffu

// The parameters for the two members of a Validity, and whether they give `row` a value.
#define VALIDITY(name) global const uchar *name, ulong name##_offset, ulong name##_bit
#define IS_VALID(name, row) has_value(name + name##_offset, name##_bit, row)

static bool bit_at(global const uchar* bits, ulong index) {
  return bits[index / 8] >> index % 8 & 1;
}

// `bits` may be null.
static bool has_value(global const uchar* bits, ulong first_bit, ulong row) {
  return !bits || bit_at(bits, first_bit + row);
}

// The string between two offsets, which the user wrote, cut to lie within `bytes`.
static String string_between(long begin, long end, global const char* bytes, ulong size) {
  begin = clamp(begin, 0l, (long)size);
  const String string = {bytes + begin, clamp(end, begin, (long)size) - begin};
  return string;
}

#endif
