#include "join/layout.hpp"

#include <algorithm>
#include <limits>

#include "clrt/runtime/error.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t bucket_bytes = 16;
constexpr std::size_t largest_size = std::numeric_limits<std::uint32_t>::max();

/// Emptier tables have shorter searches, above all for keys that are absent. A table is a third
/// full, unless it can stay in the cache: then it is between a quarter and a half full.
std::size_t buckets_for(const Profile& profile, std::size_t keys, std::size_t key_bytes) {
  const std::size_t half_full = keys * key_bytes / 4;
  const std::size_t cached = profile.cache_bytes / bucket_bytes;
  if (half_full <= cached) return std::clamp(cached / 2, half_full, 2 * half_full);
  return std::min(half_full + half_full / 2, largest_size);
}

}  // namespace

Layout::Layout(const Profile& profile, std::size_t keys, std::size_t key_width,
               const KeyRange& range)
    : key_bytes(key_width) {
  const std::size_t buckets = buckets_for(profile, keys, key_bytes);
  // A direct table wins wherever it is no larger than the hashed one.
  direct = range.span < std::min(buckets * bucket_bytes / sizeof(std::uint32_t), largest_size);
  if (!direct && !profile.int64_atomics) {
    throw Unsupported("build a lookup table", "the device lacks cl_khr_int64_base_atomics");
  }
  const std::size_t size = direct ? range.span + 1 : buckets;
  shape = {range.lowest, static_cast<std::uint32_t>(size),
           static_cast<std::uint32_t>(largest_size / size)};
}

Module Layout::module(std::string_view file, std::vector<Module::Macro> macros,
                      std::size_t group_size) const {
  macros.insert(macros.end(), {{"KEY_BYTES", key_bytes}, {"DIRECT", direct}});
  return {file, std::move(macros), group_size};
}

}  // namespace clrt::detail
