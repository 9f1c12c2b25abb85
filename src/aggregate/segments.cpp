#include "aggregate/segments.hpp"

#include <algorithm>
#include <bit>

#include "clrt/primitives/gather.hpp"
#include "codegen/kernel_cache.hpp"
#include "columns/rows.hpp"
#include "primitives/sort.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {
namespace {

/// A warp takes each tile. A profile falls only to smaller groups, so these stay full.
std::size_t groups_of_tiles(const Queue& queue, std::size_t tiles) {
  const Profile& profile = profile_of(queue.context());
  return tiles * profile.warp_size / profile.group_size;
}

}  // namespace

Segments::Segments(Queue& queue, KeyGroups groups) : groups_(std::move(groups)) {
  const Profile& profile = profile_of(queue.context());
  const std::size_t warps = profile.group_size / profile.warp_size;
  tiles_ = round_up(divide_up(rows(), segment_tile), warps);
  if (rows() == 0) return;

  // A long segment's rows ascend through the whole column, so taking the segments one after another
  // would fetch the column once for each. Tiles that are taken by their first row cross it
  // together.
  const bool reorder = rows() * sizeof(RowId) > profile.cache_bytes && size() < tiles_;
  constexpr int sorted_bits = 16;
  const int shift = std::max(static_cast<int>(std::bit_width(rows())) - sorted_bits, 0);
  const Buffer<RowId> tile_rows{queue, reorder ? tiles_ : 0};
  marks_ = {queue, tiles_ * segment_tile / 32};
  group_by_kernel(queue, "mark_ends")(queue, groups_sharing(queue, marks_.size()), groups_.offsets,
                                      groups_.rows, marks_.size(), shift, marks_, tile_rows);
  if (reorder) order_ = sort_keys(queue, raw_of(tile_rows), {0, rows() >> shift}).rows;
}

Buffer<RowId> Segments::first_rows(Queue& queue) const {
  Buffer<RowId> rows = clrt::gather(queue, groups_.rows, groups_.offsets.slice(0, size()));
  mark_as_row_ids(raw_of(rows));
  return rows;
}

Buffer<std::uint32_t> Segments::number_rows(Queue& queue) const {
  Buffer<std::uint32_t> ids{queue, rows()};
  group_by_kernel(queue, "number_rows")(queue, groups_of_tiles(queue, tiles_), groups_.rows, marks_,
                                        order_, ids);
  return ids;
}

Buffer<std::uint32_t> Segments::sizes(Queue& queue) const {
  Buffer<std::uint32_t> counts{queue, size()};
  group_by_kernel(queue, "measure_segments")(queue, groups_sharing(queue, size()), groups_.offsets,
                                             counts);
  return counts;
}

void Segments::reduce(Queue& queue, const ColumnAggregate& aggregate,
                      const RawView& results) const {
  const Module module{"aggregate/reduce_segments.cl",
                      {{"State", cl_type(aggregate.state_type())},
                       {"Result", cl_type(unsigned_type(results.element_size))},
                       {"TILE", segment_tile}},
                      0,
                      &aggregate.glue()};
  const RawView heads = allocate(queue, tiles_, element_size(aggregate.state_type()));
  const RawView tails = allocate(queue, tiles_, heads.element_size);
  const Validity& validity = aggregate.validity();
  library_kernel(queue, module, "reduce_tiles")(queue, groups_of_tiles(queue, tiles_),
                                                validity.bits, validity.offset, groups_.rows,
                                                marks_, order_, heads, tails, results);
  library_kernel(queue, module, "join_tiles")(queue, groups_of_tiles(queue, tiles_),
                                              groups_.offsets, marks_, heads, tails, results);
}

}  // namespace clrt::detail
