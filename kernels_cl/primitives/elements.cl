// What the driver's copy and fill cannot do, on elements of any size. An element is `width` of
// Unit, the widest integer that divides it. Each group owns TILE units.
#include "clrt/codegen/group.cl"

#define ITEMS (TILE / GROUP_SIZE)

typedef struct {
  Unit units[PATTERN_BYTES / sizeof(Unit)];
} Pattern;

ulong first_unit(void) { return get_group_id(0) * TILE + item(); }
ulong end_unit(ulong units) { return min((ulong)(get_group_id(0) + 1) * TILE, units); }

// Writes the pattern's first `length` units at the start of every `width` units.
GROUP_KERNEL void fill_elements(global Unit* data, ulong data_offset, ulong elements, ulong width,
                                uint length, Pattern pattern) {
  local Pattern shared;  // a GPU indexes local memory faster than an argument
  if (item() == 0) shared = pattern;
  group_barrier();
  data += data_offset;
  for (ulong i = first_unit(); i < end_unit(elements * length); i += GROUP_SIZE) {
    data[i / length * width + i % length] = shared.units[i % length];
  }
}

GROUP_KERNEL void reverse_elements(global Unit* data, ulong data_offset, ulong elements,
                                   ulong width) {
  data += data_offset;
  const ulong end = end_unit(elements / 2 * width);
  ulong mirror[ITEMS];
  Unit front[ITEMS];
  Unit back[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const ulong unit = first_unit() + i * GROUP_SIZE;
    mirror[i] = unit + (elements - 1 - 2 * (width == 1 ? unit : unit / width)) * width;
    front[i] = unit < end ? data[unit] : 0;
    back[i] = unit < end ? data[mirror[i]] : 0;
  }
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const ulong unit = first_unit() + i * GROUP_SIZE;
    if (unit < end) {
      data[unit] = back[i];
      data[mirror[i]] = front[i];
    }
  }
}
