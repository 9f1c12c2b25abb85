// A scan of integers that reads them once, by the decoupled look-back of Merrill and Garland
// (2016). A group posts its tile's total, combines the posts before it as far back as one that
// covers all earlier tiles, and then posts such a prefix itself.
//
// Tiles are handed out by a counter, so a group waits only for groups that have started, and those
// post their totals before they wait for anything.
#include "clrt/primitives/combine.cl"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// A word of a post holds 32 bits of the value and the post's kind, so it needs no fence. The two
// words of a 64-bit value belong together if their kinds are equal.
enum { NOTHING_YET, OF_TILE, OF_PREFIX };
#define POST_WORDS (sizeof(Total) == 8 ? 2 : 1)

void post(global ulong* posts, uint tile, uint kind, Total value) {
  if (item() != 0) return;
  for (uint word = 0; word < POST_WORDS; ++word) {
    atom_xchg(&posts[tile * POST_WORDS + word],
              upsample(kind, (uint)(bits_of(value) >> 32 * word)));
  }
}

ulong read_word(global ulong* word) {
  return CLRT_PTX ? *(volatile global ulong*)word : atom_add(word, 0ul);
}

Total await_post(global ulong* posts, uint tile, bool* is_prefix) {
  ulong low, high;
  do {
    low = read_word(&posts[tile * POST_WORDS]);
    high = POST_WORDS == 2 ? read_word(&posts[tile * POST_WORDS + 1]) : low;
  } while (low >> 32 == NOTHING_YET || low >> 32 != high >> 32);
  *is_prefix = low >> 32 == OF_PREFIX;
  return total_of(upsample((uint)high, (uint)low));
}

// The total of the tiles before `end`. Each round reads a post for each work-item, nearest first.
Total look_back(global ulong* posts, uint end, local Scratch* scratch) {
  Total total = identity();
  ulong prefixes;
  do {
    bool is_prefix = true;
    const Total value = item() < end ? await_post(posts, end - 1 - item(), &is_prefix) : identity();
    const bool is_covered = sum_before_item(is_prefix, &prefixes, scratch) != 0;
    total = combine(total, group_combine(is_covered ? identity() : value, scratch));
    end -= GROUP_SIZE;
  } while (prefixes == 0);
  return total;
}

// `board` starts as zeros. It has the counter, and then the posts. If there is one result more than
// there are values, it gets their total.
GROUP_KERNEL void scan_once(global const Element* values, ulong values_offset, ulong values_size,
                            global ulong* board, global Total* results, ulong results_offset,
                            ulong results_size) {
  local Scratch scratch;
  const uint number = (uint)group_broadcast(item() == 0 ? atom_add(board, 1ul) : 0, &scratch);
  const ulong first = (ulong)number * TILE;
  const uint length = piece_length(first, values_size, TILE);
  SKIP(values, values_offset + first);
  SKIP(results, results_offset + first);

  ScannedTile tile;
  scan_tile(values, length, &tile, &scratch);
  post(board + 1, number, OF_TILE, tile.total);
  const Total before = look_back(board + 1, number, &scratch);
  const Total prefix = combine(before, tile.total);
  post(board + 1, number, OF_PREFIX, prefix);

  write_tile(&tile, before, results, length);
  if (item() == 0 && first + length == values_size && results_size > values_size) {
    results[length] = prefix;
  }
}
