// Turns keys of any columns into codes that a table takes, one column at a time. A column's
// elements have VALUE_BYTES bytes, and are integers, FLOATING numbers, or the offsets of STRINGS.
#include "clrt/join/table/hash.cl"
#include "clrt/primitives/key.cl"
#include "clrt/primitives/rows.cl"

#define ELEMENT_1 uchar
#define ELEMENT_2 ushort
#if STRINGS
#define ELEMENT_4 int
#define ELEMENT_8 long
#else
#define ELEMENT_4 uint
#define ELEMENT_8 ulong
#endif
#define PASTE(a, b) a##b
#define ELEMENT(bytes) PASTE(ELEMENT_, bytes)

#define COLUMN(name, bytes)                                                                       \
  global const ELEMENT(bytes)*restrict name, ulong name##_offset, global const char *name##_text, \
      ulong name##_text_offset, ulong name##_text_size, VALIDITY(name##_validity)

// Unlike the table's hash, this mixes into the low bits too, so it can be chained.
ulong stir(ulong value) {
  value = clrt_hash64(value);
  return value ^ value >> 32;
}

#if STRINGS

typedef String Value;

#define VALUE_AT(name, row)                                                    \
  string_between(name[name##_offset + (row)], name[name##_offset + (row) + 1], \
                 name##_text + name##_text_offset, name##_text_size)

// Up to eight bytes from `first`, padded with zeros.
ulong word_at(String string, ulong first) {
  global const uchar* bytes = (global const uchar*)string.bytes + first;
  if (first + 8 <= string.size) return as_ulong(vload8(0, bytes));
  ulong word = 0;
  for (uint i = 0; first + i < string.size; ++i) word |= (ulong)bytes[i] << 8 * i;
  return word;
}

ulong digest_of(String string) {
  ulong digest = stir(string.size);
  for (ulong i = 0; i < string.size; i += 8) digest = stir(digest ^ word_at(string, i));
  return digest;
}

bool are_equal(String one, String other) {
  bool equal = one.size == other.size;
  for (ulong i = 0; equal && i < one.size; i += 8) equal = word_at(one, i) == word_at(other, i);
  return equal;
}

#else

typedef ulong Value;

#define VALUE_AT(name, row) canonical(name[name##_offset + (row)])

// Gives both zeros one pattern of bits, and all NaNs another, without any floating-point unit.
ulong canonical(ulong bits) {
  if (!FLOATING) return bits;
  const ulong infinity = VALUE_BYTES == 4 ? 0x7f800000ul : 0x7ff0000000000000ul;
  const ulong magnitude = bits & ~(1ul << (8 * VALUE_BYTES - 1));
  return magnitude == 0 ? 0 : magnitude > infinity ? infinity + 1 : bits;
}

ulong digest_of(ulong value) { return value; }
bool are_equal(ulong one, ulong other) { return one == other; }

// Puts the column into the codes from bit `shift`, above the columns before it.
GROUP_KERNEL void pack_column(COLUMN(keys, VALUE_BYTES), ulong size, uint shift, ulong null_code,
                              global Key* restrict codes) {
#pragma unroll 4
  for (ulong row = first_row(); row < end_row(size); row += GROUP_SIZE) {
    const Key field = IS_VALID(keys_validity, row) ? VALUE_AT(keys, row) : null_code;
    codes[row] = (shift != 0 ? codes[row] : 0) | field << shift;
  }
}

#endif

// Mixes the column into fingerprints, so that equal or swapped columns do not cancel.
GROUP_KERNEL void fingerprint_column(COLUMN(keys, VALUE_BYTES), ulong size, uint column, ulong mask,
                                     global ulong* restrict codes) {
  const ulong null_digest = 0x9e3779b97f4a7c15ul;  // any rare value
  for (ulong row = first_row(); row < end_row(size); row += GROUP_SIZE) {
    const ulong digest =
        IS_VALID(keys_validity, row) ? digest_of(VALUE_AT(keys, row)) : null_digest;
    codes[row] = stir((column != 0 ? codes[row] : 0) + digest + column) & mask;
  }
}

// Takes back each entry (see entries.cl) whose key differs from its row's in this column.
GROUP_KERNEL void verify_column(COLUMN(keys, VALUE_BYTES), COLUMN(build, BUILD_BYTES), ulong size,
                                global const uint* restrict offsets,
                                global const uint* restrict rows, global uint* restrict entries) {
  for (ulong row = first_row(); row < end_row(size); row += GROUP_SIZE) {
    const uint entry = entries[row];
    if (entry == NO_ROW) continue;
    const uint build_row = offsets ? rows[offsets[entry]] : entry;
    const bool valid = IS_VALID(keys_validity, row);
    const bool equal =
        valid == IS_VALID(build_validity, build_row) &&
        (!valid || are_equal(VALUE_AT(keys, row), VALUE_AT(build, (ulong)build_row)));
    if (!equal) entries[row] = NO_ROW;
  }
}
