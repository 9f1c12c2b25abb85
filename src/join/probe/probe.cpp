// A hit is a kept probe row beside its entry. Hits are the result, unless entries are groups.
#include "join/probe/probe.hpp"

#include "clrt/runtime/error.hpp"
#include "join/probe/entries.hpp"
#include "join/probe/marks.hpp"
#include "primitives/scan.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

void check_result(const MatchViews& result, const Output& output, const Keys& keys) {
  constexpr std::string_view operation = "probe a lookup table";
  if (result.count.size() != 1 || result.overflow.size() != 1) {
    throw InvalidArgument(
        operation, concat("the count has ", result.count.size(), " elements and the overflow flag ",
                          result.overflow.size(), "; each needs one"));
  }
  bool overlaps = overlap(raw_of(output.probe_rows), raw_of(output.build_rows));
  for (const Column& column : keys.columns()) {
    overlaps |= overlap(raw_of(column), raw_of(output.probe_rows)) ||
                overlap(raw_of(column), raw_of(output.build_rows));
  }
  if (overlaps) throw InvalidArgument(operation, "the result overlaps itself or the keys");
}

/// The error for a result of so many pairs, with the way out and the allocation that failed.
OutOfMemory does_not_fit(std::uint64_t pairs, std::string_view advice, const OutOfMemory& cause) {
  return {"probe a lookup table",
          concat("the result has ", pairs, " pairs, which do not fit; ", advice, " (", cause.what(),
                 ")"),
          cause.code()};
}

}  // namespace

Probe::Probe(Queue& queue, const TableState& table, const Keys& keys, const ProbeOptions& options,
             const View<std::uint8_t>* marks)
    : queue_(queue), table_(table), keys_(keys), options_(options), marks_(marks) {
  check_kind("probe a lookup table", options.kind);
  table.codec().check(keys);
}

Found Probe::find() const {
  Found found = table_.find(queue_, keys_);
  if (marks_ != nullptr) mark(queue_, found.entries, *marks_);
  return found;
}

Buffer<RowId> Probe::unmatched(const Found& found) const {
  if (!adds_unmatched()) return {};
  const Buffer<std::uint8_t> marks = cleared_marks(queue_, table_.entries());
  mark(queue_, found.entries, marks);
  return unmarked_rows(queue_, table_, marks);
}

Count Probe::write_hits(const Output& output) const {
  if (!options_.ordered && marks_ == nullptr && table_.can_probe_in_one_pass(queue_, keys_)) {
    return table_.probe_in_one_pass(queue_, keys_, keep(), output);
  }
  const Found found = find();
  if (!options_.ordered) return write_unordered(queue_, found, keep(), output);
  const Selection hits{queue_, found, keep()};
  hits.write(queue_, output);
  return hits.count(queue_);
}

std::optional<Matches> Probe::try_unordered_hits() const {
  if (!can_write_unordered()) return {};
  return try_with_room(queue_, keys_.size(), has_build_rows(), [&](const Output& output) {
    return read_total(queue_, write_hits(output));
  });
}

Matches Probe::hits() const {
  const Found found = find();
  return Selection{queue_, found, keep()}.read(queue_, has_build_rows());
}

Matches Probe::matches() const {
  PendingPairs pairs = prepare();
  if (pairs.written.size() == pairs.size()) return std::move(pairs.written);
  try {
    return pairs.write(queue_, 0, pairs.size());
  } catch (const OutOfMemory& error) {
    throw does_not_fit(pairs.size(), "use a lookup table's probe_in_chunks(), or count()", error);
  }
}

PendingPairs Probe::prepare() const {
  try {
    return find_pairs();
  } catch (const OutOfMemory& error) {
    // Counting takes the least memory. If even that fails, its own error says how much is missing.
    throw does_not_fit(count(), "probe fewer rows at a time, or use count()", error);
  }
}

PendingPairs Probe::find_pairs() const {
  PendingPairs pairs{has_build_rows()};
  std::optional<Matches> hits = try_unordered_hits();
  if (!hits) {
    const Found found = find();
    hits = Selection{queue_, found, keep()}.read(queue_, has_build_rows());
    pairs.unmatched = unmatched(found);
  }

  if (expands() && hits->size() != 0) {
    pairs.expansion.emplace(queue_, table_.groups(), std::move(*hits));
    pairs.probe_pairs = read_total(queue_, pairs.expansion->count());
  } else {
    pairs.probe_pairs = hits->size();
    pairs.written = std::move(*hits);
  }
  return pairs;
}

std::uint64_t Probe::count() const {
  const Found found = find();
  const std::uint64_t build_side = unmatched(found).size();
  if (!expands() || keys_.size() == 0) {
    return Selection{queue_, found, keep()}.read_count(queue_) + build_side;
  }
  for_each_entry(queue_, "measure_entries", keys_.size(), found.entries, Count{},
                 table_.groups().offsets, keep() == Keep::all, found.entries, View<RowId>{});
  return read_sum(queue_, found.entries) + build_side;
}

void Probe::write(const MatchViews& result) const {
  if (adds_unmatched()) {
    throw InvalidArgument("probe a lookup table",
                          "a right or full join into the caller's memory needs a MatchState");
  }
  const Output output{result.probe_rows, has_build_rows() ? result.build_rows : View<RowId>{}};
  if (has_build_rows() && output.probe_rows.size() != output.build_rows.size()) {
    throw InvalidArgument("probe a lookup table",
                          concat("there is room for ", output.probe_rows.size(), " probe rows and ",
                                 output.build_rows.size(), " build rows"));
  }
  check_result(result, output, keys_);

  Count count;
  if (expands() && keys_.size() != 0) {
    Matches hits{{queue_, keys_.size()}, {queue_, keys_.size()}};
    count = write_hits(output_to(hits));
    const Expansion expansion{queue_, table_.groups(), std::move(hits), count};
    expansion.write(queue_, 0, output);
    count = expansion.count();
  } else {
    count = write_hits(output);
  }
  for_each_entry(queue_, "report_size", 1, count, output.room(), result.count, result.overflow);
}

}  // namespace clrt::detail
