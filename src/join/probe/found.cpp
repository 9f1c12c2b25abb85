#include "join/probe/found.hpp"

#include "clrt/primitives/fill.hpp"
#include "codegen/kernel_cache.hpp"
#include "primitives/scan.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

std::size_t tiles_of(const Found& found) { return divide_up(found.entries.size(), found.tile); }

LibraryKernel emit_kernel(const Queue& queue, const Found& found, std::string_view name) {
  const bool partitioned = !found.origins.empty();
  const Profile& profile = profile_of(queue.context());
  const std::size_t group = partitioned ? profile.group_for(found.tile) : 0;
  return library_kernel(
      queue,
      {"join/probe/emit_pairs.cl", {{"TILE", found.tile}, {"PARTITIONED", partitioned}}, group},
      name);
}

void emit(Queue& queue, const Found& found, Keep keep, const Count& tile_starts,
          const View<std::uint64_t>& counter, const Output& output) {
  emit_kernel(queue, found, "emit_pairs")(
      queue, tiles_of(found), found.entries, found.entries.size(), found.origins, keep, tile_starts,
      as_units(raw_of(counter), 4), output.probe_rows, output.build_rows, output.room());
}

}  // namespace

Buffer<RowId> in_order(Queue& queue, Found found) {
  if (found.origins.empty()) return std::move(found.entries);
  // A group reads all of its tile before it writes any, so this can work in place.
  Selection{queue, found, Keep::all}.write(queue, {.build_rows = found.entries});
  return std::move(found.entries);
}

Buffer<std::uint64_t> pair_counter(Queue& queue, std::size_t groups) {
  Buffer<std::uint64_t> counter{queue, 1};
  if (groups != 1) clrt::fill(queue, counter, 0);
  return counter;
}

Count write_unordered(Queue& queue, const Found& found, Keep keep, const Output& output) {
  const Buffer<std::uint64_t> counter = pair_counter(queue, tiles_of(found));
  emit(queue, found, keep, {}, counter, output);
  return counter;
}

Selection::Selection(Queue& queue, const Found& found, Keep keep) : found_(found), keep_(keep) {
  if (keep == Keep::all || found.entries.empty()) return;
  Buffer<std::uint32_t> tile_pairs{queue, tiles_of(found)};
  emit_kernel(queue, found, "count_pairs")(queue, tile_pairs.size(), found.entries,
                                           found.entries.size(), keep, tile_pairs);
  tile_starts_ = prefix_sums(queue, tile_pairs);
}

Count Selection::count(Queue& queue) const {
  if (!tile_starts_.empty()) return tile_starts_.slice(tile_starts_.size() - 1);
  Buffer<std::uint64_t> rows{queue, 1};
  clrt::fill(queue, rows, found_.entries.size());
  return rows;
}

std::uint64_t Selection::read_count(Queue& queue) const {
  return tile_starts_.empty() ? found_.entries.size() : read_total(queue, tile_starts_);
}

void Selection::write(Queue& queue, const Output& output) const {
  if (output.room() != 0 && !found_.entries.empty())
    emit(queue, found_, keep_, tile_starts_, {}, output);
}

Matches Selection::read(Queue& queue, bool with_entries) const {
  Matches matches = allocate_matches(queue, read_count(queue), with_entries);
  write(queue, output_to(matches));
  return matches;
}

}  // namespace clrt::detail
