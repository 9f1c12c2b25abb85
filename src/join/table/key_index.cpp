#include "join/table/key_index.hpp"

#include <cstddef>

#include "clrt/primitives/copy.hpp"
#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/transfer.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

constexpr std::uint32_t faultless = ~std::uint32_t{0};
constexpr std::uint32_t out_of_room = 2;
constexpr std::size_t worth_shrinking = 16 * kib;  // in words

/// Kernels declare a table as 16-byte vectors.
RawView vectors_of(const View<const std::uint32_t>& table) { return as_units(raw_of(table), 16); }

}  // namespace

KeyIndex::KeyIndex(Queue& queue, const RawView& keys, const std::optional<KeyRange>& range,
                   std::size_t only_probe)
    : layout_(Layout::choose(queue.context(), keys.size, keys.element_size, range, only_probe)),
      memory_(queue, table_words() + report_words) {
  insert(queue, keys);
}

std::optional<std::uint64_t> KeyIndex::probe_early(Queue& queue, const RawView& keys, Keep keep,
                                                   const Output& output) {
  const RawView pairs = as_units(raw_of(report()), 8).slice(offsetof(Report, pairs) / 8, 1);
  launch_one_pass(queue, keys, keep, pairs, output);
  const Report& read = early_report_.emplace(clrt::download(queue, report()).front());
  if (read.unseen_faults != faultless) return {};
  return read.pairs;
}

bool KeyIndex::finish(Queue& queue, const RawView& keys) {
  Report read = early_report_ ? *early_report_ : clrt::download(queue, report()).front();
  if (~read.unseen_faults == out_of_room) {
    layout_ = layout_.fallback();
    memory_ = {};  // first, to make room: chains take less
    memory_ = {queue, table_words() + report_words};
    insert(queue, keys);
    read = clrt::download(queue, report()).front();
  }
  layout_.shape = read.shape;
  layout_.undecided = false;
  if (read.unseen_faults != faultless) return false;
  if (table().size() > table_words() + worth_shrinking) shrink(queue);
  return true;
}

std::size_t KeyIndex::table_words() const noexcept {
  return round_up(divide_up(layout_.bytes(), sizeof(std::uint32_t)), report_words);
}

/// A table that the build has made direct may use little of its memory.
void KeyIndex::shrink(Queue& queue) {
  Buffer<std::uint32_t> smaller;
  try {
    smaller = {queue, table_words() + report_words};
  } catch (const OutOfMemory&) {
    return;
  }
  clrt::copy(queue, memory_.slice(0, table_words()), smaller.slice(0, table_words()));
  clrt::copy(queue, memory_.slice(table().size()), smaller.slice(table_words()));
  memory_ = std::move(smaller);
}

View<KeyIndex::Report> KeyIndex::report() const {
  return View<Report>{as_units(raw_of(memory_.slice(table().size())), sizeof(Report))};
}

void KeyIndex::insert(Queue& queue, const RawView& keys) {
  const std::size_t small_bytes = std::min(64 * kib, layout_.tiling.slice_bytes);
  if (layout_.whole() && layout_.bytes() <= small_bytes) {
    const Module module =
        layout_.module("join/table/build_small.cl", {{"BATCH", 1}, {"SLICE_BYTES", small_bytes}},
                       profile_of(queue.context()).largest_group);
    library_kernel(queue, module, "build_small_table")(queue, 1, keys, vectors_of(table()),
                                                       layout_.shape, report());
  } else {
    insert_by_tiles(queue, keys);
  }
}

void KeyIndex::insert_by_tiles(Queue& queue, const RawView& keys) {
  // A slice that is built in local memory clears itself, and takes runs of any length.
  const std::size_t longest_run =
      layout_.local_slices ? layout_.tiling.tile : layout_.tiling.longest_run;
  const Partition partition =
      layout_.whole() ? Partition{keys} : Partition{queue, layout_, longest_run, keys};
  const bool is_all_local = partition.has_runs() && layout_.local_slices;
  clrt::fill(queue, memory_.slice(is_all_local ? table().size() : 0), ~std::uint32_t{0});

  if (partition.has_runs()) {
    const RunTasks tasks{profile_of(queue.context()), layout_, partition,
                         "join/table/build_slices.cl"};
    library_kernel(queue, tasks.module, "build_slices")(
        queue, tasks.groups, partition.keys, partition.origins, partition.bounds, partition.tiles,
        tasks.tiles_in_task, keys, vectors_of(table()), layout_.shape, report());
  }
  if (is_all_local) return;
  const std::size_t pieces = partition.pieces(profile_of(queue.context()));
  library_kernel(queue, layout_.module("join/table/build_tails.cl", {{"BATCH", 2}}),
                 "insert_tails")(queue, partition.tiles * pieces, partition.keys, partition.origins,
                                 partition.tails, partition.tile, pieces, keys, vectors_of(table()),
                                 layout_.shape, report());
}

LibraryKernel KeyIndex::look_up_kernel(const Queue& queue, std::string_view name, std::size_t batch,
                                       std::size_t group_size) const {
  const Module module = layout_.module(
      "join/probe/probe_tiles.cl", {{"TILE", Tiling::plain_tile}, {"BATCH", batch}}, group_size);
  return library_kernel(queue, module, name);
}

Found KeyIndex::look_up(Queue& queue, const RawView& keys, const RawView& highs) const {
  const Profile& profile = profile_of(queue.context());
  Partition partition = layout_.partitions(queue.context(), keys.size)
                            ? Partition{queue, layout_, layout_.tiling.longest_run, keys, highs}
                            : Partition{keys};
  // Partitioned keys are a copy of our own, so rows of their size can replace them.
  Buffer<RowId> entries = partition.has_runs() && layout_.key_bytes == sizeof(RowId)
                              ? std::move(partition.memory)
                              : Buffer<RowId>{queue, std::max(partition.origins.size(), keys.size)};
  entries.truncate(keys.size);
  if (partition.has_runs()) {
    const RunTasks tasks{profile, layout_, partition, "join/probe/probe_slices.cl"};
    library_kernel(queue, tasks.module, "look_up_slices")(
        queue, tasks.groups, partition.keys, partition.bounds, partition.tiles, tasks.tiles_in_task,
        vectors_of(table()), layout_.shape, entries);
  }
  const std::size_t pieces = partition.pieces(profile);
  look_up_kernel(queue, "look_up_tails",
                 partition.has_runs() ? layout_.tiling.tail_batch : layout_.tiling.batch,
                 0)(queue, partition.tiles * pieces, partition.keys, partition.tails,
                    partition.tile, pieces, vectors_of(table()), layout_.shape, entries);
  return {std::move(entries), std::move(partition.origins), partition.tile};
}

Count KeyIndex::probe_in_one_pass(Queue& queue, const RawView& keys, Keep keep,
                                  const Output& output) const {
  const Buffer<std::uint64_t> pairs = pair_counter(queue, divide_up(keys.size, Tiling::plain_tile));
  launch_one_pass(queue, keys, keep, raw_of(pairs), output);
  return pairs;
}

void KeyIndex::launch_one_pass(Queue& queue, const RawView& keys, Keep keep, const RawView& pairs,
                               const Output& output) const {
  const std::size_t tiles = divide_up(keys.size, Tiling::plain_tile);
  // A lone tile waits for memory least often with the most work-items.
  const std::size_t group_size = tiles == 1 ? profile_of(queue.context()).largest_group : 0;
  look_up_kernel(queue, "probe_in_one_pass", layout_.tiling.batch, group_size)(
      queue, tiles, keys, vectors_of(table()), report(), keep, as_units(pairs, 4),
      output.probe_rows, output.build_rows, output.room());
}

}  // namespace clrt::detail
