// The join of a build side that does not fit the device, in two steps. First each partition goes
// through the device's own probe, which gives the rows that the kind of join keeps a run of build
// rows each. Then the runs are written out as pairs, by probe row, so the result is in order.
#pragma once

#include <cstdint>
#include <vector>

#include "join/host/output.hpp"
#include "join/host/rows.hpp"

namespace clrt::detail {

/// A join's result, in memory that is in proportion to its inputs.
struct MatchRuns {
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };

  /// The run of a probe row that makes one pair, without a build row.
  static constexpr Run alone() noexcept { return {0, 1}; }

  bool has_build_rows = true;
  /// Build rows with equal keys stand together, in ascending order.
  std::vector<RowId> build_rows{no_row};
  /// For each probe row, those that it is paired with.
  std::vector<Run> runs;
  /// The build rows that are paired with no probe row, in ascending order.
  std::vector<RowId> unmatched;
};

/// Advances `output` by twice the rows of both sides.
MatchRuns find_match_runs(Queue& queue, const HostRows& probe, const HostRows& build,
                          HostOutput& output);

/// Advances `output` by the probe rows.
void deliver_match_runs(Queue& queue, const MatchRuns& matches, HostOutput& output);

/// The rows between two looks at the progress and the cancellation, in loops on the host.
constexpr std::size_t host_stride = 65536;

}  // namespace clrt::detail
