#pragma once

#include <cstddef>
#include <cstdint>

#include "clrt/runtime/buffer.hpp"
#include "join/table/layout.hpp"

namespace clrt::detail {

/// A column of keys as join/table/partition.cl leaves it. If it was not partitioned, `keys` is the
/// column itself, and the buffers are empty.
struct Partition {
  /// `column`, which is not empty, in its own order.
  explicit Partition(const RawView& column);
  /// `column`, sorted by the slices of `layout`. With `highs`, it holds only the low halves of
  /// 64-bit keys. Does not block.
  Partition(Queue& queue, const Layout& layout, std::size_t longest_run, const RawView& column,
            const RawView& highs = {});

  bool has_runs() const noexcept { return !bounds.empty(); }

  /// The groups that share each tile's tail, so that few tiles still fill the device.
  std::size_t pieces(const Profile& profile) const noexcept;

  std::size_t tile;
  std::size_t tiles;
  Buffer<std::uint32_t> memory;  ///< Behind `keys`, in whole tiles.
  RawView keys;
  Buffer<std::uint16_t> origins;
  Buffer<std::uint16_t> bounds;     ///< By slice, then by tile.
  View<const std::uint16_t> tails;  ///< The last of those.
};

/// How a kernel that is written over join/table/runs.cl is compiled and launched.
struct RunTasks {
  RunTasks(const Profile& profile, const Layout& layout, const Partition& partition,
           std::string_view file);

  Module module;
  std::size_t tiles_in_task;
  std::size_t groups;
};

}  // namespace clrt::detail
