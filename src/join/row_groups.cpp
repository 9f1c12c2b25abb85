#include "join/row_groups.hpp"

#include "join/matches.hpp"
#include "primitives/scan.hpp"
#include "primitives/sort.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/library.hpp"
#include "runtime/profile.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t tile = 2048;

const LibraryKernel& expand_kernel(const Queue& queue, std::string_view name) {
  return library_kernel(queue, {"join/expand.cl", {{"TILE", tile}}}, name);
}

/// Returns where each hit's pairs start. Each hit's group becomes the place of its first row.
Buffer<std::uint64_t> place_hits(Queue& queue, const KeyGroups& groups, Matches& hits) {
  Buffer<std::uint32_t> sizes{queue, hits.size()};
  expand_kernel(queue, "measure_hits")(queue, divide_up(hits.size(), tile), hits.build_rows,
                                       hits.size(), groups.offsets, sizes);
  return prefix_sums(queue, sizes);
}

}  // namespace

GroupedKeys group_keys(Queue& queue, const RawView& keys, const KeyRange& range) {
  const SortedKeys sorted = sort_keys(queue, keys, range);
  const Module module{"join/heads.cl", {{"KEY_BYTES", keys.element_size}, {"TILE", tile}}};
  const std::size_t tiles = divide_up(keys.size, tile);
  Buffer<std::uint32_t> tile_heads{queue, tiles};
  library_kernel(queue, module, "count_heads")(queue, tiles, sorted.keys, keys.size, tile_heads);

  const auto tile_starts = prefix_sums(queue, tile_heads);
  const RawView distinct = allocate(queue, read_total(queue, tile_starts), keys.element_size);
  Buffer<RowId> offsets{queue, distinct.size + 1};
  library_kernel(queue, module, "write_heads")(queue, tiles, sorted.keys, keys.size, tile_starts,
                                               distinct, offsets);
  return {distinct, {offsets, sorted.rows}};
}

Matches expand(Queue& queue, const KeyGroups& groups, Matches hits) {
  if (hits.size() == 0) return {};
  const auto starts = place_hits(queue, groups, hits);
  Matches matches = allocate_matches(queue, read_total(queue, starts));

  const std::size_t tiles = divide_up(matches.size(), tile);
  Buffer<std::uint32_t> tile_hits{queue, tiles + 1};
  expand_kernel(queue, "find_tile_hits")(
      queue, divide_up(tile_hits.size(), profile_of(queue.context()).group_size), starts,
      hits.size(), tiles, tile_hits);
  expand_kernel(queue, "expand_hits")(queue, tiles, hits.probe_rows, hits.build_rows, starts,
                                      tile_hits, groups.rows, matches.size(), matches.probe_rows,
                                      matches.build_rows);
  return matches;
}

std::uint64_t count_expanded(Queue& queue, const KeyGroups& groups, Matches hits) {
  return hits.size() == 0 ? 0 : read_total(queue, place_hits(queue, groups, hits));
}

}  // namespace clrt::detail
