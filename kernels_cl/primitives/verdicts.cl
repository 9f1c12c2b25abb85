// The verdicts of a test on the TILE rows of each group. A work-item's word holds those on 32 of
// its own rows.
#include "clrt/codegen/group.cl"

#define ITEMS (TILE / GROUP_SIZE)
#define WORDS (ITEMS / 32)

ulong word_index(uint word) { return (get_group_id(0) * WORDS + word) * GROUP_SIZE + item(); }
ulong row_of(uint word, uint bit) {
  return get_group_id(0) * TILE + tile_place(32 * word + bit, ITEMS);
}
