#include "clrt/join/host_join.hpp"

#include "clrt/primitives/copy.hpp"
#include "clrt/primitives/fill.hpp"
#include "clrt/primitives/gather.hpp"
#include "join/host/batches.hpp"
#include "join/host/partitions.hpp"
#include "join/host/sieve.hpp"
#include "join/kinds.hpp"
#include "join/probe/entries.hpp"

namespace clrt {
namespace detail {
namespace {

/// Turns the probe rows of a batch that starts at row `first` into rows of the whole input. If the
/// batch was sifted, they are places in `sifted`.
Matches count_from(Queue& queue, RowId first, const View<const RowId>& sifted, Matches matches) {
  if (!sifted.empty()) matches.probe_rows = clrt::gather(queue, sifted, matches.probe_rows);
  if (first != 0) for_each_entry(queue, "add_to_rows", matches.size(), matches.probe_rows, first);
  return matches;
}

/// The join of a build side that fits the device: the probe side streams past its table.
class StreamedJoin {
 public:
  StreamedJoin(Queue& queue, const LookupTable& table, std::optional<Sieve> sieve,
               HostOutput& output)
      : queue_(queue), table_(table), sieve_(std::move(sieve)), output_(output) {}

  void run(const HostRows& probe) {
    for_each_batch(
        queue_, probe, sizes_,
        [&](Queue& queue, const HostRows& rows) { return look_up(queue, rows); },
        [&](const HostRows& rows, Found& found) { deliver(rows, found); });
    if (state_) deliver_unmatched(state_->unmatched_rows(queue_));
  }

 private:
  /// One batch's result: written, still to be written, or only counted.
  struct Found {
    Matches matches;
    std::optional<MatchCursor> cursor;
    View<const RowId> sifted;
    std::uint64_t count = 0;
  };

  Found look_up(Queue& queue, const HostRows& rows) {
    const Keys batch = rows.to_device(queue);
    const auto [sifted, keys] = sieve_ ? sieve_->sift(queue, batch) : Sifted{{}, batch};
    const ProbeOptions options{output_.kind(), output_.options().ordered,
                               state_ ? &*state_ : nullptr};
    if (output_.only_counts()) {
      return {.count = state_ ? table_.probe_in_chunks(queue, keys, options).size()
                              : table_.count(queue, keys, options.kind)};
    }
    const bool a_pair_a_row =
        !has_build_rows(output_.kind()) || table_.distinct_keys() == table_.size();
    if (a_pair_a_row && rows.size() <= sizes_.chunk()) {
      return {.matches = count_from(queue, rows[0], sifted, table_.probe(queue, keys, options))};
    }
    return {.cursor = table_.probe_in_chunks(queue, keys, options), .sifted = sifted};
  }

  void deliver(const HostRows& rows, Found& found) {
    output_.count(found.count);
    output_.deliver(found.matches);
    if (!found.cursor || found.cursor->done()) return output_.advance(rows.size());
    while (!found.cursor->done()) {
      const Matches chunk =
          count_from(queue_, rows[0], found.sifted, found.cursor->next(queue_, sizes_.chunk()));
      output_.deliver(chunk);
      output_.advance(rows.size(), static_cast<double>(chunk.size()) /
                                       static_cast<double>(found.cursor->size()));
    }
  }

  void deliver_unmatched(const View<const RowId>& build_rows) {
    if (output_.only_counts()) return output_.count(build_rows.size());
    for (std::size_t first = 0; first < build_rows.size(); first += sizes_.chunk()) {
      const std::size_t size = std::min(sizes_.chunk(), build_rows.size() - first);
      const Matches chunk{{queue_, size}, clrt::duplicate(queue_, build_rows.slice(first, size))};
      clrt::fill(queue_, chunk.probe_rows, no_row);
      output_.deliver(chunk);
      output_.advance(0);
    }
  }

  Queue& queue_;
  const LookupTable& table_;
  const std::optional<Sieve> sieve_;
  HostOutput& output_;
  std::optional<MatchState> state_ = keeps_unmatched_build_rows(output_.kind())
                                         ? std::optional{MatchState{queue_, table_}}
                                         : std::nullopt;
  const BatchSizes sizes_{queue_.context(), table_.size(), output_.options().chunk_size};
};

void join_host_rows(Queue& queue, const HostRows& probe, const HostRows& build,
                    HostOutput& output) {
  output.check_cancelled();
  const std::size_t rows = probe.size() + build.size();
  if (const auto table = table_if_it_fits(queue, build, {output.options().nulls_equal},
                                          keeps_unmatched_build_rows(output.kind()))) {
    output.expect(rows);
    output.advance(build.size());
    auto sieve = Sieve::if_it_pays(queue, *table, probe, build, output.options());
    return StreamedJoin{queue, *table, std::move(sieve), output}.run(probe);
  }
  // An empty table refuses keys of other types, which the partitions would keep from meeting.
  LookupTable{queue, build.slice(0, 0).to_device(queue)}.count(queue,
                                                               probe.slice(0, 0).to_device(queue));
  output.expect(2 * rows + probe.size());
  deliver_match_runs(queue, find_match_runs(queue, probe, build, output), output);
}

}  // namespace
}  // namespace detail

HostJoinResult join(Queue& queue, const HostKeys& probe, const HostKeys& build,
                    const std::function<void(const Matches&)>& consume,
                    const HostJoinOptions& options) {
  detail::check_kind("join", options.kind);
  if (options.chunk_size == 0U) throw InvalidArgument("join", "the chunk size is 0");
  detail::HostOutput output{consume, options};
  try {
    detail::join_host_rows(queue, detail::HostRows{probe}, detail::HostRows{build}, output);
  } catch (const detail::JoinCancelled&) {
    return {output.pairs(), true};
  }
  if (options.progress) options.progress(1);
  return {output.pairs(), false};
}

}  // namespace clrt
