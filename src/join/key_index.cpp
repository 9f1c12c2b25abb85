#include "join/key_index.hpp"

#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/error.hpp"
#include "clrt/runtime/transfer.hpp"
#include "join/matches.hpp"
#include "primitives/scan.hpp"
#include "runtime/arithmetic.hpp"

namespace clrt::detail {
namespace {

Buffer<std::uint32_t> zeros(Queue& queue, std::size_t size) {
  Buffer<std::uint32_t> buffer{queue, size};
  clrt::fill(queue, buffer, 0);
  return buffer;
}

}  // namespace

std::optional<KeyIndex> KeyIndex::build(Queue& queue, const RawView& keys, const KeyRange& range) {
  if (keys.size - 1 > range.span) return {};  // more keys than values
  KeyIndex index{queue, {profile_of(queue.context()), keys.size, keys.element_size, range}};
  if (!index.insert(queue, keys)) return {};
  return index;
}

KeyIndex::KeyIndex(Queue& queue, const Layout& layout)
    : layout_(layout),
      tiling_(profile_of(queue.context()), layout.key_bytes),
      table_(queue, layout.words()) {
  clrt::fill(queue, table_, ~std::uint32_t{0});
}

bool KeyIndex::insert(Queue& queue, const RawView& keys) {
  const Runs runs = make_runs(queue, layout_, keys);
  const auto repeated = zeros(queue, 1);
  const Module module =
      layout_.module("join/insert.cl", {{"TILE", tiling_.tile}, {"BATCH", tiling_.batch}});
  library_kernel(queue, module, "insert_runs")(queue, runs.groups, runs.keys, runs.origins,
                                               runs.bounds, runs.slices, keys, table_,
                                               layout_.shape, repeated);
  return clrt::download(queue, repeated).front() == 0;
}

Matches KeyIndex::probe(Queue& queue, const RawView& keys, bool ordered) const {
  // The partitioned probe restores the order as it goes, so it has no unordered form.
  if (!ordered && !worth_partitioning(profile_of(queue.context()), layout_, keys.size)) {
    try {
      return probe_in_one_pass(queue, keys);
    } catch (const OutOfMemory&) {
      // One pass needs room for a pair from every key. Counting first needs half of that.
    }
  }
  return probe_in_order(queue, keys);
}

std::uint64_t KeyIndex::count(Queue& queue, const RawView& keys) const {
  return read_total(queue, look_up(queue, make_runs(queue, layout_, keys), {}));
}

Buffer<std::uint64_t> KeyIndex::look_up(Queue& queue, const Runs& runs,
                                        const RawView& found) const {
  const auto tile_hits = zeros(queue, runs.tiles);
  const Module module =
      layout_.module("join/look_up.cl", {{"TILE", tiling_.tile}, {"BATCH", tiling_.batch}});
  library_kernel(queue, module, "look_up_runs")(queue, runs.groups, runs.keys, runs.bounds,
                                                runs.slices, table_, layout_.shape, found,
                                                tile_hits);
  return prefix_sums(queue, tile_hits);
}

Matches KeyIndex::probe_in_order(Queue& queue, const RawView& keys) const {
  const Runs runs = make_runs(queue, layout_, keys);
  // Partitioned keys are a copy of our own, so their rows can replace them.
  const RawView found =
      runs.origins.empty() ? allocate(queue, keys.size, keys.element_size) : runs.keys;
  const auto tile_starts = look_up(queue, runs, found);

  Matches matches = allocate_matches(queue, read_total(queue, tile_starts));
  if (matches.size() == 0) return matches;
  const Module module = layout_.module("join/emit.cl", {{"TILE", tiling_.tile}},
                                       profile_of(queue.context()).group_for(tiling_.tile));
  library_kernel(queue, module, "emit_pairs")(queue, runs.tiles, found, keys.size, runs.origins,
                                              tile_starts, matches.probe_rows, matches.build_rows);
  return matches;
}

Matches KeyIndex::probe_in_one_pass(Queue& queue, const RawView& keys) const {
  constexpr std::size_t tile = 2048;
  Matches matches{{queue, keys.size}, {queue, keys.size}};
  const auto pairs = zeros(queue, 1);
  const Module module =
      layout_.module("join/probe_unordered.cl", {{"TILE", tile}, {"BATCH", tiling_.batch}});
  library_kernel(queue, module, "probe_unordered")(queue, divide_up(keys.size, tile), keys, table_,
                                                   layout_.shape, pairs, matches.probe_rows,
                                                   matches.build_rows);
  const std::size_t size = clrt::download(queue, pairs).front();
  matches.probe_rows.truncate(size);
  matches.build_rows.truncate(size);
  return matches;
}

}  // namespace clrt::detail
