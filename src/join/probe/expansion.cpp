#include "join/probe/expansion.hpp"

#include "join/probe/entries.hpp"
#include "join/table/tiling.hpp"
#include "primitives/scan.hpp"

namespace clrt::detail {

Expansion::Expansion(Queue& queue, const KeyGroups& groups, Matches hits, const Count& count)
    : rows_(groups.rows), hits_(std::move(hits)) {
  Buffer<std::uint32_t> sizes{queue, hits_.size()};
  for_each_entry(queue, "measure_entries", sizes.size(), hits_.build_rows, count, groups.offsets, 1,
                 sizes, hits_.build_rows);
  starts_ = prefix_sums(queue, sizes);
}

void Expansion::write(Queue& queue, std::uint64_t first, const Output& output) const {
  const std::size_t tiles = divide_up(output.room(), Tiling::plain_tile);
  if (tiles == 0) return;
  const Module module{"join/probe/expand.cl", {{"TILE", Tiling::plain_tile}}};
  Buffer<std::uint32_t> tile_hits{queue, tiles + 1};
  library_kernel(queue, module, "find_tile_hits")(
      queue, divide_up(tile_hits.size(), profile_of(queue.context()).group_size), starts_,
      hits_.size(), first, tiles, tile_hits);
  library_kernel(queue, module, "expand_hits")(queue, tiles, hits_.probe_rows, hits_.build_rows,
                                               starts_, hits_.size(), first, tile_hits, rows_,
                                               output.probe_rows, output.build_rows, output.room());
}

}  // namespace clrt::detail
