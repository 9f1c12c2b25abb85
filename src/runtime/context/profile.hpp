#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "clrt/runtime/context.hpp"

namespace clrt::detail {

/// Whether a warp is a part of one of the driver's sub-groups, and by which extension.
enum class SubGroups { none, khronos, shuffling };

/// Everything that the library does differently from one device to the next.
struct Profile {
  /// As CLRT_KERNELS takes it, and why the device has it.
  std::string_view name;
  std::string reason;
  /// NVIDIA's major compute capability where kernels may use inline PTX, and otherwise 0.
  unsigned ptx = 0;
  SubGroups sub_groups = SubGroups::none;
  /// The size of sub-group that kernels ask the compiler for, or 0.
  std::size_t required_sub_group = 0;
  /// Work-items in a group and in a warp. Both are 1 on a CPU, where a group is a plain loop.
  std::size_t group_size = 0;
  std::size_t warp_size = 0;
  /// The largest group that a kernel with a large tile may have.
  std::size_t largest_group = 0;
  std::size_t compute_units = 0;
  /// Enough groups to fill the device.
  std::size_t resident_groups = 0;
  /// The local memory that one group may declare.
  std::size_t local_bytes = 0;
  /// The room for a kernel's arguments.
  std::size_t argument_bytes = 0;
  /// The largest array in which random reads still come from the cache.
  std::size_t cache_bytes = 0;
  /// The most scratch memory that an overlapping copy takes.
  std::size_t scratch_bytes = 0;
  /// The chunk in which pageable memory passes through pinned memory.
  std::size_t staging_bytes = 0;
  bool shares_host_memory = false;
  bool fp64 = false;
  bool int64_atomics = false;
  /// Whether a buffer keeps its address on the device, which no specification promises.
  bool fixed_addresses = false;
  /// Whether a group may wait for one that has started, which no specification promises either.
  bool groups_may_wait = false;
  /// Whether kernels may use a CPU's prefetch instruction.
  bool prefetches = false;

  bool cpu_shaped() const noexcept { return group_size == 1; }
  /// The group for a tile that fills local memory: 16 elements a work-item, where that fits.
  std::size_t group_for(std::size_t tile) const noexcept {
    return std::clamp(tile / 16, warp_size, largest_group);
  }
};

/// The profile that an operation is to follow: see fallback.hpp. Writable so that tests can give a
/// new context another device's traits, or a tiny cache.
Profile& profile_of(const Context& context);

}  // namespace clrt::detail
