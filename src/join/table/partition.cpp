#include "join/table/partition.hpp"

#include <algorithm>

#include "primitives/transpose.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {

Partition::Partition(const RawView& column)
    : tile(Tiling::plain_tile), tiles(divide_up(column.size, tile)), keys(column) {}

Partition::Partition(Queue& queue, const Layout& layout, std::size_t longest_run,
                     const RawView& column, const RawView& highs)
    : tile(layout.tiling.tile),
      tiles(divide_up(column.size, tile)),
      memory(queue, tiles * tile * layout.key_bytes / sizeof(std::uint32_t)),
      keys(as_units(raw_of(memory), layout.key_bytes).slice(0, column.size)),
      origins(queue, tiles * tile) {
  const Profile& profile = profile_of(queue.context());
  const Buffer<std::uint16_t> by_tile{queue, tiles * (layout.shape.slices + 1)};
  const Module module = layout.module("join/table/partition.cl",
                                      {{"TILE", tile},
                                       {"Part", cl_type(unsigned_type(column.element_size))},
                                       {"LOOK_AHEAD", profile.compute_units / 4},
                                       {"MAX_SLICES", layout.tiling.most_slices}},
                                      profile.group_for(tile));
  library_kernel(queue, module, "partition_tiles")(
      queue, tiles, column, as_units(highs, 4), layout.shape, longest_run, keys, origins, by_tile);
  bounds = transpose(queue, by_tile, tiles);
  tails = bounds.slice(bounds.size() - tiles);
}

std::size_t Partition::pieces(const Profile& profile) const noexcept {
  return std::clamp<std::size_t>(2 * profile.resident_groups / tiles, 1,
                                 std::max<std::size_t>(tile / 512, 1));
}

RunTasks::RunTasks(const Profile& profile, const Layout& layout, const Partition& partition,
                   std::string_view file) {
  const Tiling& tiling = layout.tiling;
  // Where runs are short, one wide batch takes all of a warp's turn.
  const bool is_wide = layout.chained == 0 && layout.shape.slices > 2 * tiling.roomy_slices;
  const std::size_t local_batch = divide_up(tiling.run_batch, is_wide ? 1 : 2);
  module = layout.module(file,
                         {{"TILE", partition.tile},
                          {"LONGEST_RUN", tiling.longest_run},
                          {"LOOK_AHEAD", profile.resident_groups / 4},
                          {"BATCH", layout.local_slices ? local_batch : tiling.batch},
                          {"SLICE_BYTES", layout.local_slices ? tiling.slice_bytes : 0}},
                         layout.local_slices ? profile.largest_group : profile.group_size);
  // A slice that stays in global memory is shared by many small tasks, so that all the groups that
  // run at one time are in few slices, and those stay in the cache.
  tiles_in_task = layout.local_slices ? partition.tiles
                                      : tiling.global_runs * profile.group_size / profile.warp_size;
  groups = layout.shape.slices * divide_up(partition.tiles, tiles_in_task);
}

}  // namespace clrt::detail
