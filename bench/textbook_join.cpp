#include "textbook_join.hpp"

#include <bit>

namespace bench {
namespace {

constexpr const char* source = R"(
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// A slot is a row in its high half and a key in its low half. The rest of a 64-bit key is read from
// the build column.
#define EMPTY (~0ul)

#define HOLDS(entry, key) ((uint)entry == (uint)key && (sizeof(KEY) == 4 || build[entry >> 32] == key))

uint hash(KEY whole) {
  uint key = sizeof(KEY) == 4 ? whole : whole * 0x9e3779b97f4a7c15ul >> 32;
  key = (key ^ key >> 16) * 0x85ebca6bu;
  key = (key ^ key >> 13) * 0xc2b2ae35u;
  return key ^ key >> 16;
}

kernel void insert(global const KEY* keys, uint size, global ulong* table, uint mask) {
  const uint row = get_global_id(0);
  if (row >= size) return;
  uint slot = hash(keys[row]) & mask;
  while (atom_cmpxchg(&table[slot], EMPTY, upsample(row, (uint)keys[row])) != EMPTY) {
    slot = (slot + 1) & mask;
  }
}

// Counts its matches, reserves room with one global atomic a group, and writes them.
kernel void probe(global const KEY* keys, uint size, global const KEY* build,
                  global const ulong* table, uint mask, global uint* pairs,
                  global uint* probe_rows, global uint* build_rows) {
  local uint in_group, first;
  const uint row = get_global_id(0);
  const KEY key = keys[min(row, size - 1)];
  uint matches = 0;
  ulong entry = EMPTY;
  for (uint slot = hash(key); row < size && (entry = table[slot & mask]) != EMPTY; ++slot) {
    matches += HOLDS(entry, key);
    if (UNIQUE && matches) break;
  }

  if (get_local_id(0) == 0) in_group = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint pair = atomic_add(&in_group, matches);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) first = atomic_add(pairs, in_group);
  barrier(CLK_LOCAL_MEM_FENCE);

#if UNIQUE
  if (matches) {
    probe_rows[first + pair] = row;
    build_rows[first + pair] = entry >> 32;
  }
#else
  const uint end = pair + matches;
  for (uint slot = hash(key); pair < end && (entry = table[slot & mask]) != EMPTY; ++slot) {
    if (!HOLDS(entry, key)) continue;
    probe_rows[first + pair] = row;
    build_rows[first + pair++] = entry >> 32;
  }
#endif
}
)";

}  // namespace

template <class Key>
TextbookJoin<Key>::TextbookJoin(const clrt::Context& context, bool unique_keys)
    : program_(context, source,
               clrt::BuildOptions{}
                   .define("UNIQUE", unique_keys)
                   .define("KEY", sizeof(Key) == 4 ? "uint" : "ulong")) {}

template <class Key>
clrt::Matches TextbookJoin<Key>::operator()(clrt::Queue& queue, const clrt::View<const Key>& build,
                                            const clrt::View<const Key>& probe,
                                            std::size_t pairs) const {
  const clrt::Buffer<std::uint64_t> table{queue, std::bit_ceil(2 * build.size())};
  const clrt::Buffer<std::uint32_t> written{queue, 1};
  clrt::Matches matches{{queue, pairs}, {queue, pairs}};
  clrt::fill(queue, table, ~std::uint64_t{0});
  clrt::fill(queue, written, 0);
  insert_(queue, clrt::Range{build.size()}.in_groups_of(256), build, build.size(), table,
          table.size() - 1);
  probe_(queue, clrt::Range{probe.size()}.in_groups_of(256), probe, probe.size(), build, table,
         table.size() - 1, written, matches.probe_rows, matches.build_rows);
  const std::size_t size = clrt::download(queue, written).front();
  matches.probe_rows.truncate(size);
  matches.build_rows.truncate(size);
  return matches;
}

template class TextbookJoin<std::uint32_t>;
template class TextbookJoin<std::uint64_t>;

}  // namespace bench
