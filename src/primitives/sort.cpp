#include "primitives/sort.hpp"

#include <bit>

#include "codegen/kernel_cache.hpp"
#include "primitives/scan.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {
namespace {

constexpr unsigned digit_bits = 8;
constexpr std::size_t digits = 1U << digit_bits;

/// scatter_digits keeps a key, a row and two bytes of counters for each element, and 4 KiB more.
std::size_t tile_size(const Profile& profile, std::size_t key_bytes) {
  return std::bit_floor((profile.local_bytes - 4 * kib) / (key_bytes + 4 + 2));
}

}  // namespace

SortedKeys sort_keys(Queue& queue, const RawView& keys, const KeyRange& range) {
  const Profile& profile = profile_of(queue.context());
  const std::size_t tile = tile_size(profile, keys.element_size);
  const std::size_t tiles = divide_up(keys.size, tile);
  const Module module{"primitives/sort.cl",
                      {key_setting(keys.element_size), {"TILE", tile}},
                      profile.group_for(tile)};
  Buffer<std::uint32_t> counts{queue, digits * tiles};

  SortedKeys sorted{keys};
  const auto bits = static_cast<unsigned>(std::bit_width(range.span | 1U));
  for (unsigned shift = 0; shift < bits; shift += digit_bits) {
    library_kernel(queue, module, "count_digits")(queue, tiles, sorted.keys, range.lowest, shift,
                                                  counts);
    SortedKeys next{allocate(queue, keys.size, keys.element_size), {queue, keys.size}};
    library_kernel(queue, module, "scatter_digits")(queue, tiles, sorted.keys, sorted.rows,
                                                    range.lowest, shift, prefix_sums(queue, counts),
                                                    next.keys, next.rows);
    sorted = std::move(next);
  }
  return sorted;
}

}  // namespace clrt::detail
