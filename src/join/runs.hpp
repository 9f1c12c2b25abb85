#pragma once

#include <cstddef>
#include <cstdint>

#include "clrt/runtime/buffer.hpp"
#include "join/layout.hpp"

namespace clrt::detail {

/// The sizes in which kernels take a column of keys.
struct Tiling {
  Tiling(const Profile& profile, std::size_t key_bytes);

  std::size_t tile;   ///< Keys that one group sorts in local memory.
  std::size_t run;    ///< Keys that one warp takes, on average.
  std::size_t batch;  ///< Keys that one work-item has in flight.
};

/// A column of keys, cut into the runs of join/runs.cl.
struct Runs {
  RawView keys;
  Buffer<std::uint16_t> origins;  ///< Empty, like `bounds`, if the keys are in their own order.
  Buffer<std::uint16_t> bounds;
  std::size_t slices;
  std::size_t tiles;
  std::size_t groups;  ///< That give every run a warp.
};

/// Whether so many keys visit a table of this layout faster slice by slice.
bool worth_partitioning(const Profile& profile, const Layout& layout, std::size_t keys);

/// Partitions `keys`, which are not empty, where that is worth it. Does not block.
Runs make_runs(Queue& queue, const Layout& layout, const RawView& keys);

}  // namespace clrt::detail
