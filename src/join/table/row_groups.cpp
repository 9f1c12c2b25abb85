#include "join/table/row_groups.hpp"

#include <optional>

#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/transfer.hpp"
#include "join/table/partition.hpp"
#include "primitives/scan.hpp"
#include "primitives/sort.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {
namespace {

/// The order of join/table/sort_slices.cl; or nothing, where that fails or a radix sort is as
/// quick.
std::optional<SortedKeys> sort_by_slice(Queue& queue, const RawView& keys, const KeyRange& range) {
  const Profile& profile = profile_of(queue.context());
  const Tiling tiling{profile, keys.element_size};
  // A slice keeps a key and a row for each place, and a bin for each four.
  const std::size_t capacity = (tiling.slice_bytes / (keys.element_size + 4 + 1) - 4) / 4 * 4;
  // One long run would fail it, so runs are shorter than a table's.
  const std::size_t slices =
      std::max(divide_up(keys.size, capacity * 3 / 4), 2 * tiling.fewest_slices);
  const bool crowded = keys.size / 64 > range.span;
  const bool small =
      4 * keys.bytes() <= profile.cache_bytes && !table_policy(queue.context()).forced_slicing;
  if (crowded || small || slices > tiling.most_slices) return {};

  const auto bins = static_cast<std::uint32_t>(std::min(keys.size / slices + 1, capacity / 4));
  // Groups come in the same order on every run, so this hash has no seed. Keys that collide fail
  // it.
  const Layout layout{.tiling = tiling,
                      .key_bytes = keys.element_size,
                      .shape = {.slice_size = bins, .slices = static_cast<std::uint16_t>(slices)},
                      .local_slices = true};
  const Partition partition{queue, layout, layout.tiling.longest_run, keys};
  RunTasks tasks{profile, layout, partition, "join/table/sort_slices.cl"};
  tasks.module.settings.insert(tasks.module.settings.end(),
                               {{"CAPACITY", capacity}, {"MAX_BINS", capacity / 4}});

  SortedKeys sorted{allocate(queue, keys.size, keys.element_size), {queue, keys.size}};
  Buffer<std::uint32_t> failed{queue, 1};
  clrt::fill(queue, failed, 0);
  library_kernel(queue, tasks.module, "sort_slices")(
      queue, tasks.groups, partition.keys, keys.size, partition.origins, partition.bounds,
      partition.tiles, layout.shape, sorted.keys, sorted.rows, failed);
  if (clrt::download(queue, failed).front() != 0) return {};
  return sorted;
}

}  // namespace

GroupedKeys group_keys(Queue& queue, const RawView& keys, const KeyRange& range) {
  std::optional<SortedKeys> by_slice = sort_by_slice(queue, keys, range);
  const SortedKeys sorted = by_slice ? std::move(*by_slice) : sort_keys(queue, keys, range);
  constexpr std::size_t tile = Tiling::plain_tile;
  const Module module{"join/table/heads.cl", {key_setting(keys.element_size), {"TILE", tile}}};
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

}  // namespace clrt::detail
