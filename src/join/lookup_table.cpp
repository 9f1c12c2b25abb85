#include "clrt/join/lookup_table.hpp"

#include "clrt/runtime/error.hpp"
#include "join/probe/entries.hpp"
#include "join/probe/probe.hpp"
#include "primitives/sequence.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt {
namespace {

using detail::for_each_entry;
using detail::state_of;
using detail::with_fallback;

Buffer<RowId> entries_in_order(Queue& queue, const detail::TableState& table, const Keys& keys) {
  table.codec().check(keys);
  return in_order(queue, table.find(queue, keys));
}

}  // namespace

LookupTable::LookupTable(Queue& queue, const Keys& keys, const TableOptions& options) {
  with_fallback(queue, [&] {
    const auto table = std::make_shared<detail::TableState>(queue, keys, options);
    table->finish(queue);
    state_ = table;
  });
}

std::size_t LookupTable::size() const { return state_of(*this).rows(); }
std::size_t LookupTable::distinct_keys() const { return state_of(*this).entries(); }

detail::Probe LookupTable::start_probe(Queue& queue, const Keys& keys,
                                       const ProbeOptions& options) const {
  const MatchState* matched = options.state;
  if (matched != nullptr && matched->table_.state_ != state_) {
    throw InvalidArgument("probe a lookup table", "the MatchState belongs to another table");
  }
  return {queue, state_of(*this), keys, options, matched != nullptr ? &matched->matched_ : nullptr};
}

Matches LookupTable::probe(Queue& queue, const Keys& keys, const ProbeOptions& options) const {
  return with_fallback(queue, [&] { return start_probe(queue, keys, options).matches(); });
}

MatchCursor LookupTable::probe_in_chunks(Queue& queue, const Keys& keys,
                                         const ProbeOptions& options) const {
  return with_fallback(queue, [&] {
    MatchCursor cursor;
    cursor.state_ =
        std::make_shared<detail::PendingPairs>(start_probe(queue, keys, options).prepare());
    cursor.size_ = cursor.state_->size();
    return cursor;
  });
}

void LookupTable::probe_into(Queue& queue, const Keys& keys, const MatchViews& result,
                             const ProbeOptions& options) const {
  with_fallback(queue, [&] { start_probe(queue, keys, options).write(result); });
}

std::uint64_t LookupTable::count(Queue& queue, const Keys& keys, JoinKind kind) const {
  return with_fallback(queue, [&] { return start_probe(queue, keys, {kind}).count(); });
}

Buffer<std::uint32_t> LookupTable::match_counts(Queue& queue, const Keys& keys) const {
  return with_fallback(queue, [&] {
    const detail::TableState& table = state_of(*this);
    Buffer<std::uint32_t> counts = entries_in_order(queue, table, keys);
    for_each_entry(queue, "measure_entries", counts.size(), counts, detail::Count{},
                   table.groups().offsets, 0, counts, View<RowId>{});
    return counts;
  });
}

Buffer<std::uint8_t> LookupTable::contains(Queue& queue, const Keys& keys) const {
  return with_fallback(queue, [&] {
    const Buffer<RowId> entries = entries_in_order(queue, state_of(*this), keys);
    Buffer<std::uint8_t> flags{queue, keys.size()};
    for_each_entry(queue, "flag_found", flags.size(), entries, flags);
    return flags;
  });
}

Buffer<RowId> LookupTable::first_match(Queue& queue, const Keys& keys) const {
  return with_fallback(queue, [&] {
    const detail::TableState& table = state_of(*this);
    Buffer<RowId> entries = entries_in_order(queue, table, keys);
    if (table.grouped()) {
      for_each_entry(queue, "take_first_rows", entries.size(), entries, table.groups().offsets,
                     table.groups().rows);
    }
    detail::mark_as_row_ids(detail::raw_of(entries));
    return entries;
  });
}

KeyGroups LookupTable::groups(Queue& queue) const {
  const detail::TableState& table = state_of(*this);
  if (table.grouped()) return table.groups();
  const auto numbers =
      with_fallback(queue, [&] { return detail::sequence(queue, table.entries() + 1); });
  return {numbers, numbers.slice(0, table.entries())};
}

}  // namespace clrt
