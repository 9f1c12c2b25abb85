#include "join/table/tiling.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {

Tiling::Tiling(const Profile& profile, std::size_t key_bytes) : local_bytes(profile.local_bytes) {
  constexpr std::size_t largest_tile = 32768;  // so that a place in it, and its end, fit 16 bits
  constexpr std::size_t word = sizeof(std::uint32_t);
  const bool cpu = profile.cpu_shaped();
  const std::size_t scratch_bytes = profile.ptx != 0 ? kib / 2 : 3 * kib / 2;
  const std::size_t free_bytes = profile.local_bytes - scratch_bytes;

  // partition_tiles keeps a key and an origin for each place, and a word for each slice.
  const std::size_t place_bytes = key_bytes + sizeof(std::uint16_t);
  tile = std::min(std::bit_floor(free_bytes / (place_bytes + 1)), largest_tile);
  most_slices = std::min((free_bytes - tile * place_bytes) / word, tile / (cpu ? 8 : 3));

  longest_run = cpu ? tile / 32 : 48;
  fewest_slices = std::min(3 * tile / (2 * longest_run), most_slices / 2);  // may be doubled
  roomy_slices = std::max(tile / (cpu ? 32 : 16), fewest_slices);
  batch = cpu ? 32 : 2;
  run_batch = cpu ? 1 : 8;
  tail_batch = cpu ? batch : 8;
  global_runs = cpu ? 8 : 4;

  const std::size_t list_words = cpu ? 2 : longest_run + run_batch + profile.warp_size;
  const std::size_t warps = profile.largest_group / profile.warp_size;
  slice_bytes = (free_bytes - warps * list_words * word) / 16 * 16;
  if (cpu) slice_bytes = std::min(slice_bytes, 128 * kib);  // it shares the cache with the keys
}

}  // namespace clrt::detail
