#pragma once

#include <cstddef>

#include "runtime/context/profile.hpp"

namespace clrt::detail {

/// The sizes in which kernels take keys and tables. join/table/partition.cl explains the terms.
struct Tiling {
  Tiling(const Profile& profile, std::size_t key_bytes);

  /// Keys that a group takes where nothing is partitioned.
  static constexpr std::size_t plain_tile = 2048;

  std::size_t local_bytes;  ///< Of the profile that these sizes are for.
  std::size_t tile;         ///< Keys that a group sorts in local memory.
  std::size_t longest_run;

  std::size_t fewest_slices;  ///< With fewer, even keys would make runs that are too long.
  std::size_t roomy_slices;   ///< With more, runs are so short that they cost time.
  std::size_t most_slices;    ///< With more, slices had better stay in global memory.
  std::size_t slice_bytes;    ///< The local memory that a kernel has beside its lists of runs.
  std::size_t global_runs;    ///< That a warp takes where slices stay in global memory.

  /// Keys that a work-item has in flight: for a table in global memory, for the tails of
  /// partitioned tiles, and at most for a slice in local memory.
  std::size_t batch;
  std::size_t tail_batch;
  std::size_t run_batch;
};

}  // namespace clrt::detail
