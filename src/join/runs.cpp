#include "join/runs.hpp"

#include <algorithm>
#include <bit>

#include "runtime/arithmetic.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t max_slices = 512;
constexpr std::size_t max_tile = 32768;  // so that a place in a tile, and its end, fit 16 bits

}  // namespace

Tiling::Tiling(const Profile& profile, std::size_t key_bytes) {
  constexpr std::size_t counters = 4 * kib;  // what partition_tiles declares beside the tile
  const std::size_t fitting =
      (profile.local_bytes - counters) / (key_bytes + sizeof(std::uint16_t));
  tile = std::min(std::bit_floor(fitting), max_tile);
  run = profile.cpu_shaped() ? 256 : 128;
  batch = profile.cpu_shaped() ? 16 : 2;
}

bool worth_partitioning(const Profile& profile, const Layout& layout, std::size_t keys) {
  // With fewer keys than cache lines, few lines would be used twice in any order.
  constexpr std::size_t line_bytes = 64;
  return layout.bytes() > profile.cache_bytes && keys > layout.bytes() / line_bytes;
}

Runs make_runs(Queue& queue, const Layout& layout, const RawView& keys) {
  const Profile& profile = profile_of(queue.context());
  const Tiling tiling{profile, layout.key_bytes};
  const std::size_t warps_in_group = profile.group_size / profile.warp_size;
  Runs runs{
      .keys = keys, .slices = tiling.tile / tiling.run, .tiles = divide_up(keys.size, tiling.tile)};

  if (worth_partitioning(profile, layout, keys.size)) {
    // The slices that the running warps are in, and the next, must fit the cache together.
    const std::size_t warps = profile.resident_groups * warps_in_group;
    const std::size_t needed =
        divide_up(layout.bytes() + layout.bytes() / runs.tiles * warps, profile.cache_bytes);
    runs.slices = std::min(std::max(runs.slices, needed), max_slices);
    runs.keys = allocate(queue, runs.tiles * tiling.tile, layout.key_bytes).slice(0, keys.size);
    runs.origins = {queue, runs.tiles * tiling.tile};
    runs.bounds = {queue, runs.tiles * (runs.slices + 1)};
    const Module module =
        layout.module("join/partition.cl", {{"TILE", tiling.tile}, {"MAX_SLICES", max_slices}},
                      profile.group_for(tiling.tile));
    library_kernel(queue, module, "partition_tiles")(
        queue, runs.tiles, keys, layout.shape, runs.slices, runs.keys, runs.origins, runs.bounds);
  }
  runs.groups = divide_up(runs.tiles * runs.slices, warps_in_group);
  return runs;
}

}  // namespace clrt::detail
