#include "join/probe/marks.hpp"

#include "clrt/primitives/fill.hpp"
#include "join/probe/entries.hpp"
#include "join/probe/expansion.hpp"
#include "primitives/scan.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt {
namespace detail {
namespace {

/// The marked or the unmarked places, each beside itself or no_row.
Matches select_marks(Queue& queue, const View<const std::uint8_t>& marks, Keep keep) {
  const Found listed{Buffer<RowId>{queue, marks.size()}};
  for_each_entry(queue, "list_marks", marks.size(), marks, listed.entries);
  return Selection{queue, listed, keep}.read(queue, keep == Keep::found);
}

/// From marks on groups to marks on their rows.
Buffer<std::uint8_t> marks_of_rows(Queue& queue, const TableState& table,
                                   const View<const std::uint8_t>& marks) {
  Buffer<std::uint8_t> row_marks = cleared_marks(queue, table.rows());
  Matches marked = select_marks(queue, marks, Keep::found);
  if (marked.size() == 0) return row_marks;
  const Expansion expansion{queue, table.groups(), std::move(marked)};
  const Buffer<RowId> rows{queue, read_total(queue, expansion.count())};
  expansion.write(queue, 0, {.build_rows = rows});
  mark(queue, rows, row_marks);
  return row_marks;
}

}  // namespace

Buffer<std::uint8_t> cleared_marks(Queue& queue, std::size_t size) {
  Buffer<std::uint8_t> marks{queue, size};
  clrt::fill(queue, marks, 0);
  return marks;
}

void mark(Queue& queue, const View<const RowId>& entries, const View<std::uint8_t>& marks) {
  if (!marks.empty()) for_each_entry(queue, "mark_entries", entries.size(), entries, marks);
}

Buffer<RowId> unmarked_rows(Queue& queue, const TableState& table,
                            const View<const std::uint8_t>& marks) {
  if (table.entries() == table.rows() && !table.grouped()) {
    return select_marks(queue, marks, Keep::missing).probe_rows;
  }
  return select_marks(queue, marks_of_rows(queue, table, marks), Keep::missing).probe_rows;
}

}  // namespace detail

MatchState::MatchState(Queue& queue, const LookupTable& table)
    : table_(table), matched_(detail::cleared_marks(queue, table.distinct_keys())) {}

Buffer<RowId> MatchState::unmatched_rows(Queue& queue) const {
  return detail::with_fallback(
      queue, [&] { return detail::unmarked_rows(queue, detail::state_of(table_), matched_); });
}

}  // namespace clrt
