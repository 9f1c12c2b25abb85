#include "join/host/partitions.hpp"

#include <algorithm>

#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/zero_copy.hpp"
#include "join/host/batches.hpp"
#include "join/probe/marks.hpp"
#include "join/probe/probe.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt::detail {
namespace {

using RowList = std::vector<RowId>;

/// Cuts both sides by a hash of the key, again and again until each part's table fits. No hash can
/// cut a hot key, so each cut also sets aside the key of a random build row, as quicksort does its
/// pivot. A key that fills a part is soon drawn, and one byte then stands for it on the device.
class Partitioner {
 public:
  Partitioner(Queue& queue, HostOutput& output, MatchRuns& matches)
      : queue_(queue), output_(output), matches_(matches) {}

  void run(const HostRows& probe, const HostRows& build) {
    cut(probe, build, true);
    while (!waiting_.empty()) {
      const Part part = std::move(waiting_.back());
      waiting_.pop_back();
      join_or_cut(probe.listed(part.probe), build.listed(part.build));
    }
  }

 private:
  struct Part {
    RowList probe;
    RowList build;
  };

  void cut(const HostRows& probe, const HostRows& build, bool counts_as_progress) {
    const std::uint64_t seed = stir_bits(table_policy(queue_.context()).seed + ++cuts_);
    const std::size_t pivot = seed % build.size();
    const std::uint64_t pivot_hash = build.hash(pivot, seed);
    const std::size_t parts = parts_to_fit(queue_.context(), build);
    const std::size_t first_part = waiting_.size();
    waiting_.resize(first_part + parts);
    Part with_pivot;

    const auto deal = [&](const HostRows& rows, RowList Part::*side) {
      for (std::size_t first = 0; first < rows.size(); first += host_stride) {
        const std::size_t end = std::min(first + host_stride, rows.size());
        for (std::size_t i = first; i < end; ++i) {
          const std::uint64_t hash = rows.hash(i, seed);
          const bool is_pivot = hash == pivot_hash && rows.same_key(i, build, pivot);
          Part& part =
              is_pivot ? with_pivot : waiting_[first_part + ((hash >> 32U) * parts >> 32U)];
          (part.*side).push_back(rows[i]);
        }
        output_.advance(counts_as_progress ? end - first : 0);
      }
    };
    deal(build, &Part::build);
    deal(probe, &Part::probe);

    join_one_key(probe.listed(with_pivot.probe), build.listed(with_pivot.build));
  }

  void join_one_key(const HostRows& probe, const HostRows& build) {
    const MatchRuns::Run run{static_cast<std::uint32_t>(matches_.build_rows.size()),
                             static_cast<std::uint32_t>(build.size())};
    for (std::size_t i = 0; i < build.size(); ++i) matches_.build_rows.push_back(build[i]);
    output_.advance(build.size());
    const auto bytes = [](Queue& queue, std::size_t size, bool value) {
      Buffer<std::uint8_t> keys{queue, size};
      clrt::fill(queue, keys, value ? 1 : 0);
      return Keys{keys};
    };
    const bool can_match = output_.options().nulls_equal || !build.has_null(0);
    const auto keys_of = [&](Queue& queue, const HostRows& rows) {
      return bytes(queue, rows.size(), can_match);
    };
    if (probe_table(LookupTable{queue_, bytes(queue_, 1, true)}, probe, keys_of, {run}).empty())
      return;
    for (std::size_t i = 0; i < build.size(); ++i) matches_.unmatched.push_back(build[i]);
  }

  void join_or_cut(const HostRows& probe, const HostRows& build) {
    const auto table =
        table_if_it_fits(queue_, build, {output_.options().nulls_equal}, lists_unmatched_);
    if (!table) return cut(probe, build, false);
    const auto keys_of = [](Queue& queue, const HostRows& rows) { return rows.to_device(queue); };
    const std::vector<MatchRuns::Run> runs = add_groups(table->groups(queue_), build);
    output_.advance(build.size());
    for (const RowId row : probe_table(*table, probe, keys_of, runs))
      matches_.unmatched.push_back(build[row]);
  }

  /// Appends a table's groups to the build rows, and returns their runs.
  std::vector<MatchRuns::Run> add_groups(const KeyGroups& groups, const HostRows& build) {
    const Mapping<RowId> offsets{queue_, groups.offsets};
    const Mapping<RowId> rows{queue_, groups.rows};
    const auto first = static_cast<std::uint32_t>(matches_.build_rows.size());
    for (const RowId row : rows) matches_.build_rows.push_back(build[row]);

    std::vector<MatchRuns::Run> runs(offsets.size() - 1);
    for (std::size_t group = 0; group < runs.size(); ++group) {
      runs[group] = {first + offsets[group], offsets[group + 1] - offsets[group]};
    }
    return runs;
  }

  /// Gives each hit the run of its entry. Returns the table's rows that the join lists as
  /// unmatched.
  template <class KeysOf>
  RowList probe_table(const LookupTable& table, const HostRows& probe, const KeysOf& keys_of,
                      const std::vector<MatchRuns::Run>& runs) {
    const TableState& state = state_of(table);
    const View<std::uint8_t> marks = cleared_marks(queue_, lists_unmatched_ ? state.entries() : 0);
    const auto look_up = [&](Queue& queue, const HostRows& rows) {
      const Keys keys = keys_of(queue, rows);
      return with_fallback(queue, [&] {
        return Probe{queue, state, keys, {output_.kind()}, &marks}.hits();
      });
    };
    const auto note_runs = [&](const HostRows& rows, const Matches& hits) {
      const Mapping<RowId> kept{queue_, hits.probe_rows};
      const Mapping<RowId> entries{queue_, hits.build_rows};
      for (std::size_t i = 0; i < kept.size(); ++i) {
        const bool has_entry = i < entries.size() && entries[i] != no_row;
        matches_.runs[rows[kept[i]]] = has_entry ? runs[entries[i]] : MatchRuns::alone();
      }
      output_.advance(rows.size());
    };
    for_each_batch(queue_, probe, {queue_.context(), table.size()}, look_up, note_runs);
    const auto unmatched = [&] { return unmarked_rows(queue_, state, marks); };
    return lists_unmatched_ ? clrt::download(queue_, with_fallback(queue_, unmatched)) : RowList{};
  }

  Queue& queue_;
  HostOutput& output_;
  MatchRuns& matches_;
  const bool lists_unmatched_ = keeps_unmatched_build_rows(output_.kind());
  std::vector<Part> waiting_;
  std::uint64_t cuts_ = 0;
};

}  // namespace

MatchRuns find_match_runs(Queue& queue, const HostRows& probe, const HostRows& build,
                          HostOutput& output) {
  MatchRuns matches;
  matches.has_build_rows = has_build_rows(output.kind());
  matches.build_rows.reserve(build.size() + 1);
  matches.runs.resize(probe.size());
  Partitioner{queue, output, matches}.run(probe, build);
  std::ranges::sort(matches.unmatched);
  return matches;
}

}  // namespace clrt::detail
