// From what a lookup found to pairs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "clrt/join/matches.hpp"
#include "columns/rows.hpp"
#include "join/kinds.hpp"
#include "join/table/tiling.hpp"

namespace clrt::detail {

/// Which probe rows make a pair: `keep` in join/probe/pairs.cl.
enum class Keep : std::uint32_t { found = 1, missing = 2, all = 3 };

constexpr Keep keep_of(JoinKind kind) noexcept {
  if (kind == JoinKind::anti) return Keep::missing;
  return keeps_unmatched_probe_rows(kind) ? Keep::all : Keep::found;
}

/// One number on the device.
using Count = View<const std::uint64_t>;

/// Where pairs go: `Output` in join/probe/output.cl. Either view may be empty.
struct Output {
  View<RowId> probe_rows;
  View<RowId> build_rows;

  std::size_t room() const noexcept { return std::max(probe_rows.size(), build_rows.size()); }
};

inline Output output_to(const Matches& matches) { return {matches.probe_rows, matches.build_rows}; }

inline Matches allocate_matches(Queue& queue, std::uint64_t pairs, bool with_build_rows) {
  return {allocate_row_ids(queue, pairs), allocate_row_ids(queue, with_build_rows ? pairs : 0)};
}

/// To write pairs without counting them first takes room for the most that there can be. `write`
/// takes an Output and returns their number, or nothing. This gives nothing too if memory is short.
template <class Write>
std::optional<Matches> try_with_room(Queue& queue, std::size_t room, bool with_build_rows,
                                     const Write& write) {
  try {
    Matches matches = allocate_matches(queue, room, with_build_rows);
    const std::optional<std::uint64_t> count = write(output_to(matches));
    if (!count) return {};
    matches.probe_rows.truncate(*count);
    if (with_build_rows) matches.build_rows.truncate(*count);
    return matches;
  } catch (const OutOfMemory&) {
    return {};
  }
}

/// For each probe row, an entry of the table (see join/probe/entries.cl) or no_row.
struct Found {
  /// In the order of the probe rows; or, with `origins`, as the partition left each tile.
  Buffer<RowId> entries;
  Buffer<std::uint16_t> origins;
  std::size_t tile = Tiling::plain_tile;
};

/// The entries in the order of the probe rows. Does not block.
Buffer<RowId> in_order(Queue& queue, Found found);

/// The counter from which so many groups reserve room: `pairs` in join/probe/pairs.cl.
Buffer<std::uint64_t> pair_counter(Queue& queue, std::size_t groups);

/// Writes the kept probe rows, each beside its entry, and returns their number. They are in order
/// within each tile only, which saves a pass to count them. Does not block.
Count write_unordered(Queue& queue, const Found& found, Keep keep, const Output& output);

/// The kept probe rows, each beside its entry, in order. Only `read` blocks.
class Selection {
 public:
  /// `found` outlives this.
  Selection(Queue& queue, const Found& found, Keep keep);

  Count count(Queue& queue) const;
  std::uint64_t read_count(Queue& queue) const;
  void write(Queue& queue, const Output& output) const;
  Matches read(Queue& queue, bool with_entries) const;

 private:
  const Found& found_;
  Keep keep_;
  Buffer<std::uint64_t> tile_starts_;  // empty if the count is that of the probe rows
};

}  // namespace clrt::detail
