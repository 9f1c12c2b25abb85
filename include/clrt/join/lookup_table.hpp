#pragma once

#include <cstdint>
#include <memory>

#include "clrt/join/keys.hpp"
#include "clrt/join/matches.hpp"

namespace clrt {

namespace detail {
class Probe;
class TableState;
}  // namespace detail

class MatchState;

struct TableOptions {
  /// Whether a null equals a null in the same column. Otherwise a row with one matches nothing.
  bool nulls_equal = false;
};

struct ProbeOptions {
  JoinKind kind = JoinKind::inner;
  /// Sorts the pairs by probe row, then by build row; `no_row` sorts last. Otherwise the order may
  /// differ between runs.
  bool ordered = false;
  /// For a probe side that comes in batches: notes which build rows are matched. Right and full
  /// joins then leave the unmatched ones to the state.
  MatchState* state = nullptr;
};

/// The build rows, grouped by key. Group g is rows[offsets[g]] up to rows[offsets[g + 1]], in
/// ascending order. The groups come in no promised order, but in the same on every run.
struct KeyGroups {
  View<const RowId> offsets;
  View<const RowId> rows;
};

/// The build side of a hash join. Keys may repeat; the table picks its layout from what it finds.
/// It never changes once built, so any number of queues and threads may probe it at once.
///
/// Probe keys have the same columns as the build keys, of the same types, except that the two
/// types of string mix. Otherwise a probe throws InvalidArgument, naming both.
class LookupTable {
 public:
  /// Blocks while it inspects the keys. It does not refer to them afterwards.
  LookupTable(Queue& queue, const Keys& keys, const TableOptions& options = {});

  /// The number of build rows, and of different keys among those that can match.
  std::size_t size() const;
  std::size_t distinct_keys() const;

  /// The join. Blocks until its size is known. Throws OutOfMemory, with that size, if it does not
  /// fit.
  Matches probe(Queue& queue, const Keys& keys, const ProbeOptions& options = {}) const;
  /// The same, to be written in chunks. Blocks.
  MatchCursor probe_in_chunks(Queue& queue, const Keys& keys,
                              const ProbeOptions& options = {}) const;
  /// The same into the caller's memory. Does not block. Right and full joins need a MatchState.
  void probe_into(Queue& queue, const Keys& keys, const MatchViews& result,
                  const ProbeOptions& options = {}) const;

  /// The size of a join, without writing it. Blocks.
  std::uint64_t count(Queue& queue, const Keys& keys, JoinKind kind = JoinKind::inner) const;

  /// For each probe row: how many build rows match, whether any does (1 or 0), and the lowest that
  /// does, or `no_row`. None of these blocks.
  Buffer<std::uint32_t> match_counts(Queue& queue, const Keys& keys) const;
  Buffer<std::uint8_t> contains(Queue& queue, const Keys& keys) const;
  Buffer<RowId> first_match(Queue& queue, const Keys& keys) const;

  /// Leaves out the rows that can match nothing. Does not block.
  KeyGroups groups(Queue& queue) const;

  /// A copy of the table that the user's kernels can probe, through clrt/join/lookup.cl. Throws
  /// InvalidArgument unless the key is one column of integers, whose nulls match nothing. Blocks.
  Buffer<std::uint32_t> for_kernels(Queue& queue) const;

 private:
  friend detail::Internals;
  detail::Probe start_probe(Queue& queue, const Keys& keys, const ProbeOptions& options) const;

  std::shared_ptr<const detail::TableState> state_;
};

/// Which rows of one table have been matched so far, by probes from any queues and threads.
class MatchState {
 public:
  /// Does not block.
  MatchState(Queue& queue, const LookupTable& table);

  /// The build rows that no probe enqueued before has matched, in ascending order. Blocks.
  Buffer<RowId> unmatched_rows(Queue& queue) const;

 private:
  friend LookupTable;
  LookupTable table_;
  Buffer<std::uint8_t> matched_;
};

}  // namespace clrt
