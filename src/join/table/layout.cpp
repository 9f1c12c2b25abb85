#include "join/table/layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "clrt/runtime/error.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t slot_bytes = 4;
constexpr std::size_t bucket_bytes = 16;
/// Slots and buckets are numbered in 32 bits, with room to round up to whole slices.
constexpr std::size_t largest_size = 0xf0000000;

/// Emptier tables have shorter searches, above all for keys that are absent. Fuller ones stay in
/// the cache, or have fewer slices. So a table is between a quarter and a half full.
std::size_t buckets_for(const Profile& profile, const Tiling& tiling, std::size_t keys,
                        std::size_t key_bytes) {
  const std::size_t half_full = round_up(keys * key_bytes / 4, 2);  // whole sectors
  const std::size_t cached = profile.cache_bytes / bucket_bytes;
  if (half_full <= cached) return std::clamp(cached / 2, half_full, 2 * half_full);
  if (half_full <= 2 * cached) return half_full;
  const std::size_t roomy = tiling.roomy_slices * (tiling.slice_bytes / bucket_bytes);
  return std::min(std::clamp(roomy, half_full, half_full + half_full / 2), largest_size);
}

bool stays_whole(const Context& context, std::size_t bytes) {
  const std::optional<Slicing> forced = table_policy(context).forced_slicing;
  return forced ? forced == Slicing::none : bytes <= profile_of(context).cache_bytes * 4 / 3;
}

/// Cuts `size` slots or buckets into slices that fit local memory, unless those would be too many.
void cut_into_slices(Layout& layout, const Context& context, std::size_t size) {
  const Tiling& tiling = layout.tiling;
  const auto rounded = [&](std::size_t slice_size) {
    return layout.direct() ? std::bit_floor(slice_size) : slice_size;
  };
  constexpr std::size_t smallest = 32;  // so that chance does not overfill one
  const std::size_t coarse = rounded(std::max(divide_up(size, tiling.fewest_slices), smallest));
  const std::size_t fitting =
      rounded(tiling.slice_bytes / (layout.direct() ? slot_bytes : bucket_bytes));

  layout.local_slices = table_policy(context).forced_slicing != Slicing::global &&
                        divide_up(size, fitting) <= tiling.most_slices;
  const std::size_t slice_size = layout.local_slices ? std::min(coarse, fitting) : coarse;
  layout.shape.slice_size = static_cast<std::uint32_t>(slice_size);
  layout.shape.slices = static_cast<std::uint16_t>(
      std::max(divide_up(size, slice_size), layout.direct() ? 1 : tiling.fewest_slices));
}

/// The keys of a slice vary by the root of their number. Chance does not reach six times that.
std::size_t margin_for(std::size_t keys) { return static_cast<std::size_t>(6 * std::sqrt(keys)); }

/// Makes a sliced, hashed layout a chained one, with room for `chained` keys in each bucket. Fails
/// if that takes more than `most_slices`.
bool try_chaining(Layout& layout, const Profile& profile, std::size_t keys, std::size_t chained,
                  std::size_t most_slices) {
  constexpr std::size_t fewest_buckets = std::size_t{1} << 16U;  // see join/table/chained.cl
  const Tiling& tiling = layout.tiling;
  const std::size_t most_buckets = (tiling.slice_bytes - bucket_bytes) /
                                   (slot_bytes + chained * (slot_bytes + layout.key_bytes));
  const std::size_t room = chained * most_buckets;
  const std::size_t needed =
      std::max(divide_up(keys, room - margin_for(room)), divide_up(fewest_buckets, most_buckets));
  if (needed > most_slices) return false;

  // Slices fill whole waves of groups, and are enough that chance makes no long runs.
  const std::size_t wanted = std::max(needed, tiling.fewest_slices * 5 / 4);
  const std::size_t slices = std::min(round_up(wanted, profile.compute_units), tiling.most_slices);
  const std::size_t mean = divide_up(keys, slices);
  layout.shape.slice_size = static_cast<std::uint32_t>(
      std::max(divide_up(mean + margin_for(mean), chained), divide_up(fewest_buckets, slices)));
  layout.shape.slices = static_cast<std::uint16_t>(slices);
  layout.local_slices = true;
  layout.chained = chained;
  return true;
}

bool wants_chains(const Context& context) {
  const std::optional<Slicing> forced = table_policy(context).forced_slicing;
  // A CPU would mispredict where each chain ends.
  return forced ? forced == Slicing::chained : !profile_of(context).cpu_shaped();
}

}  // namespace

bool Layout::needs_no_range(const Context& context, std::size_t keys, std::size_t key_bytes) {
  const Profile& profile = profile_of(context);
  const std::size_t bytes =
      buckets_for(profile, {profile, key_bytes}, keys, key_bytes) * bucket_bytes;
  return stays_whole(context, bytes) && bytes / slot_bytes < largest_size;
}

Layout Layout::choose(const Context& context, std::size_t keys, std::size_t key_bytes,
                      const std::optional<KeyRange>& range, std::size_t only_probe) {
  const Profile& profile = profile_of(context);
  const Tiling tiling{profile, key_bytes};
  const std::size_t buckets = buckets_for(profile, tiling, keys, key_bytes) / 2 * 2;
  // A direct table wins wherever it is no larger than the hashed one.
  const bool direct =
      range && range->span < std::min(buckets * bucket_bytes / slot_bytes, largest_size);
  if (!direct && keys > largest_size / 2) {
    throw OutOfMemory("build a lookup table", "it would have more than 2^32 slots");
  }
  const auto size = static_cast<std::uint32_t>(direct ? range->span + 1 : buckets);
  Layout layout{
      tiling, key_bytes,
      direct ? Shape{range->lowest, size, 1, 1} : Shape{table_policy(context).seed, size, 1, 0}};
  layout.undecided = !range && needs_no_range(context, keys, key_bytes);
  if (!stays_whole(context, layout.bytes())) cut_into_slices(layout, context, size);
  if (direct || only_probe == 0 || !layout.partitions(context, only_probe) ||
      !wants_chains(context))
    return layout;
  // Short chains are quicker to search, but few slices matter more.
  if (!try_chaining(layout, profile, keys, 1, tiling.roomy_slices))
    try_chaining(layout, profile, keys, 2, tiling.most_slices);
  return layout;
}

std::size_t Layout::slice_bytes() const noexcept {
  const std::size_t size = shape.slice_size;
  if (chained == 0) return size * (direct() ? slot_bytes : bucket_bytes);
  return round_up((size + 1) * slot_bytes + chained * size * (slot_bytes + key_bytes),
                  bucket_bytes);
}

bool Layout::partitions(const Context& context, std::size_t keys) const {
  const Profile& profile = profile_of(context);
  if (tiling.local_bytes > profile.local_bytes) return false;  // the profile has fallen
  // With fewer keys than cache lines, few lines would be used twice in any order.
  constexpr std::size_t line_bytes = 64;
  const std::size_t enough =
      std::max(bytes() / line_bytes, tiling.tile * profile.compute_units * 3 / 4);
  return !whole() && (keys > enough || table_policy(context).forced_slicing);
}

Layout Layout::fallback() const noexcept {
  // For chains, two slots for each key that they have room for.
  const std::size_t buckets =
      std::size_t{shape.slices} * shape.slice_size * (chained == 0 ? 1 : chained * key_bytes / 4);
  return {tiling, key_bytes, {shape.origin, static_cast<std::uint32_t>(buckets / 2 * 2), 1, 0}};
}

Module Layout::module(std::string_view file, std::vector<Module::Setting> settings,
                      std::size_t group_size) const {
  settings.insert(settings.end(), {key_setting(key_bytes),
                                   {"DIRECT", direct()},
                                   {"WHOLE", whole()},
                                   {"UNDECIDED", undecided},
                                   {"CHAINED", chained}});
  return {file, std::move(settings), group_size};
}

}  // namespace clrt::detail
