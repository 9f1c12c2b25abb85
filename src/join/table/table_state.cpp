#include "join/table/table_state.hpp"

#include <utility>

#include "clrt/primitives/copy.hpp"
#include "clrt/primitives/fill.hpp"
#include "clrt/primitives/gather.hpp"
#include "join/probe/entries.hpp"
#include "join/table/row_groups.hpp"
#include "primitives/sequence.hpp"

namespace clrt::detail {
namespace {

Column duplicate_column(Queue& queue, const Column& column) {
  // Much text may be that of a far longer column, of which this is a slice. A gather copies only
  // the rows' own bytes, but waits for their number.
  constexpr std::size_t usual_length = 64;
  if (column.bytes().size() > usual_length * column.size()) {
    return clrt::gather(queue, column, sequence(queue, column.size()));
  }
  const RawView raw = allocate(queue, raw_of(column).size, raw_of(column).element_size);
  copy(queue, raw_of(column), raw);
  Validity validity = column.validity();
  if (!validity.bits.empty()) {
    const std::size_t bytes = divide_up(validity.offset % 8 + column.size(), 8);
    validity = {duplicate(queue, validity.bits.slice(validity.offset / 8, bytes)),
                validity.offset % 8};
  }
  return {column.type(), raw, duplicate(queue, column.bytes()), validity};
}

Keys duplicate_keys(Queue& queue, const Keys& keys) {
  std::vector<Column> columns = keys.columns();
  for (Column& column : columns) column = duplicate_column(queue, column);
  return columns;
}

Found all_alike(Queue& queue, std::size_t rows, RowId entry) {
  Buffer<RowId> entries{queue, rows};
  clrt::fill(queue, entries, entry);
  return {std::move(entries)};
}

}  // namespace

std::optional<KeyRange> useful_range(Queue& queue, const RawView& codes, bool is_signed) {
  if (Layout::needs_no_range(queue.context(), codes.size, codes.element_size)) return {};
  const KeyRange of_few = sample_range(queue, codes, is_signed);
  if (!Layout::choose(queue.context(), codes.size, codes.element_size, of_few).direct()) return {};
  return find_range(queue, codes, is_signed);
}

TableState::TableState(Queue& queue, const Keys& keys, const TableOptions& options,
                       std::size_t only_probe)
    : codec_(keys, options.nulls_equal), rows_(keys.size()), only_probe_(only_probe) {
  if (keys.columns().empty()) {
    throw InvalidArgument("build a lookup table", "the keys have been moved from");
  }
  std::size_t live = rows_;
  Buffer<RowId> live_rows;  // empty if all are
  if (codec_.has_dead_nulls(keys)) {
    const Found rows = all_alike(queue, rows_, 0);
    codec_.drop_dead_nulls(queue, keys, rows.entries);
    live_rows = Selection{queue, rows, Keep::found}.read(queue, false).probe_rows;
    live = live_rows.size();
    if (live == rows_) live_rows = {};
  }
  if (live == 0) return;

  RawView codes = codec_.encode(queue, keys);
  start_index(queue, codes, live_rows);
  if (!codec_.fingerprints()) return;

  fingerprinted_ = duplicate_keys(queue, keys);
  for (finish(queue); entries() != live; finish(queue)) {
    const Found own{find_checked(queue, keys, codes)};
    if (Selection{queue, own, Keep::found}.read_count(queue) == live) break;
    if (codec_.seed_fingerprints(table_policy(queue.context()).seed)) {
      codes = codec_.encode(queue, keys);
    } else {
      for_each_entry(queue, "advance_codes", rows_, own.entries, codes);
      ++moves_;
    }
    start_index(queue, codes, live_rows);
  }
  if (codec_.is_seeded() && grouped()) order_groups_by_row(queue, keys, codes, live_rows);
}

/// Groups come in the order of their codes, which the seed has made differ from run to run.
void TableState::order_groups_by_row(Queue& queue, const Keys& keys, const RawView& codes,
                                     const View<const RowId>& live_rows) {
  Buffer<RowId> lowest = find_checked(queue, keys, codes);
  for_each_entry(queue, "take_first_rows", rows_, lowest, groups_.offsets, groups_.rows);
  if (!live_rows.empty()) lowest = clrt::gather(queue, lowest, live_rows);
  const auto [first_rows, groups] = group_keys(queue, raw_of(lowest), {0, rows_});
  const RawView distinct = gather(queue, codes, View<const RowId>{first_rows});
  index_.emplace(queue, distinct, std::nullopt, only_probe_).finish(queue, distinct);
  groups_ = groups;
  if (!live_rows.empty()) groups_.rows = clrt::gather(queue, live_rows, groups.rows);
}

void TableState::start_index(Queue& queue, const RawView& codes,
                             const View<const RowId>& live_rows) {
  const RawView live = live_rows.empty() ? codes : gather(queue, codes, live_rows);
  std::optional<KeyRange> range = useful_range(queue, live, codec_.signed_codes());
  groups_ = {};
  index_.reset();
  if (!range) {
    try {
      index_.emplace(queue, live, range, only_probe_);
    } catch (const OutOfMemory&) {
      range = find_range(queue, live, codec_.signed_codes());  // a narrow one needs far less
    }
  }
  // With more keys than values, one repeats.
  if (range && live.size - 1 <= range->span) index_.emplace(queue, live, range, only_probe_);
  draft_ = Draft{live, live_rows, range};
}

std::optional<Matches> TableState::probe_early(Queue& queue, const Keys& keys, JoinKind kind) {
  if (!draft_ || !draft_->rows.empty() || !can_probe_in_one_pass(queue, keys)) return {};
  return try_with_room(queue, keys.size(), has_build_rows(kind), [&](const Output& output) {
    return index_->probe_early(queue, codec_.encode(queue, keys), keep_of(kind), output);
  });
}

void TableState::finish(Queue& queue) {
  if (!draft_) return;
  const Draft draft = *std::exchange(draft_, {});
  if (!index_ || !index_->finish(queue, draft.codes)) {
    index_.reset();
    const KeyRange range =
        draft.range ? *draft.range : find_range(queue, draft.codes, codec_.signed_codes());
    const auto [distinct, groups] = group_keys(queue, draft.codes, range);
    index_.emplace(queue, distinct, range, only_probe_).finish(queue, distinct);
    groups_ = groups;
  }
  if (draft.rows.empty()) return;
  groups_ = grouped() ? KeyGroups{groups_.offsets, clrt::gather(queue, draft.rows, groups_.rows)}
                      : KeyGroups{sequence(queue, draft.rows.size() + 1), draft.rows};
}

std::size_t TableState::entries() const noexcept {
  if (!index_) return 0;
  return grouped() ? groups_.offsets.size() - 1 : rows_;
}

bool TableState::needs_checks(const Keys& keys) const {
  return fingerprinted_ || codec_.has_dead_nulls(keys);
}

Buffer<RowId> TableState::find_checked(Queue& queue, const Keys& keys, const RawView& codes) const {
  Buffer<RowId> entries = in_order(queue, index_->look_up(queue, codes));
  codec_.drop_dead_nulls(queue, keys, entries);
  if (fingerprinted_) verify_entries(queue, keys, *fingerprinted_, groups_, entries);
  return entries;
}

Found TableState::find(Queue& queue, const Keys& keys) const {
  if (!index_ || keys.size() == 0) return all_alike(queue, keys.size(), no_row);
  if (codec_.is_two_halves() && !needs_checks(keys) &&
      index_->layout().partitions(queue.context(), keys.size())) {
    return index_->look_up(queue, raw_of(keys.columns()[0]), raw_of(keys.columns()[1]));
  }
  const RawView codes = codec_.encode(queue, keys);
  if (!needs_checks(keys)) return index_->look_up(queue, codes);
  Buffer<RowId> entries = find_checked(queue, keys, codes);
  for (std::size_t move = 0; move < moves_; ++move) {
    for_each_entry(queue, "advance_codes", entries.size(), entries, codes);
    entries = find_checked(queue, keys, codes);
  }
  return {std::move(entries)};
}

bool TableState::can_probe_in_one_pass(const Queue& queue, const Keys& keys) const {
  return index_ && keys.size() != 0 && !needs_checks(keys) &&
         !index_->layout().partitions(queue.context(), keys.size());
}

Count TableState::probe_in_one_pass(Queue& queue, const Keys& keys, Keep keep,
                                    const Output& output) const {
  return index_->probe_in_one_pass(queue, codec_.encode(queue, keys), keep, output);
}

}  // namespace clrt::detail
