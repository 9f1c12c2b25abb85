// Seeded random joins over both layouts, with and without partitioning.
#include <algorithm>
#include <set>

#include "join/key_index.hpp"
#include "join/reference.hpp"
#include "runtime/profile.hpp"

namespace clrt::test {
namespace {

/// The inverse of the table's 64-bit hash, with which a test can choose where keys land.
std::uint64_t unhash(std::uint64_t hash) {
  const auto inverse = [](std::uint64_t odd) {
    std::uint64_t result = odd;
    for (int i = 0; i < 5; ++i) result *= 2 - odd * result;
    return result;
  };
  hash = (hash ^ hash >> 33U) * inverse(0xc4ceb9fe1a85ec53);
  hash = (hash ^ hash >> 33U) * inverse(0xff51afd7ed558ccd);
  return hash ^ hash >> 33U;
}

class JoinProperty : public ShapeTest {
 protected:
  enum Pattern { narrow, scattered, strided, high_bits, patterns };

  template <class Key>
  static Key key_of(int pattern, std::uint64_t id) {
    if (pattern == narrow) return static_cast<Key>(id - (std::is_signed_v<Key> ? 1000 : 0));
    if (pattern == scattered) return static_cast<Key>(id * 0x9e3779b97f4a7c15);
    return static_cast<Key>(pattern == strided ? id * 4096 : id << (8 * sizeof(Key) - 18));
  }

  /// Sizes gather round the ends of tiles.
  std::size_t draw_size() {
    const std::size_t power = std::size_t{1} << (5 + random() % 12);
    return random() % 2 == 0 ? power - 1 + random() % 3 : 1 + random() % power;
  }

  template <class Key>
  void check_random_joins() {
    const std::size_t real_cache = detail::profile_of(context).cache_bytes;
    for (int round = 0; round < 4 * patterns; ++round) {
      SCOPED_TRACE(round);
      const int pattern = round % patterns;
      const bool repeats = round / patterns % 2 != 0;
      detail::profile_of(context).cache_bytes = round < 2 * patterns ? real_cache : 96;

      std::vector<Key> build(draw_size());
      const std::size_t ids = repeats ? 1 + build.size() / (1 + random() % 8) : build.size();
      for (std::size_t i = 0; i < build.size(); ++i) {
        build[i] = key_of<Key>(pattern, repeats ? random() % ids : i);
      }
      std::ranges::shuffle(build, random);
      std::vector<Key> probe(draw_size());
      const std::size_t probe_ids = ids * (1 + random() % 3);
      for (Key& key : probe)
        key = key_of<Key>(pattern, random() % 4 == 0 ? 0 : random() % probe_ids);
      if (random() % 4 == 0) std::ranges::sort(probe);
      expect_join(queue, build, probe);
    }
  }

  template <class Key>
  std::optional<detail::KeyIndex> index_of(const std::vector<Key>& keys) {
    const auto column = upload(queue, keys);
    return detail::KeyIndex::build(queue, column.raw(),
                                   find_range(queue, column.raw(), std::is_signed_v<Key>));
  }
};
CLRT_TEST_EACH_SHAPE(JoinProperty);

TEST_P(JoinProperty, Int32) { check_random_joins<std::int32_t>(); }
TEST_P(JoinProperty, Uint32) { check_random_joins<std::uint32_t>(); }
TEST_P(JoinProperty, Int64) { check_random_joins<std::int64_t>(); }
TEST_P(JoinProperty, Uint64) { check_random_joins<std::uint64_t>(); }

TEST_P(JoinProperty, TheLayoutFollowsTheKeys) {
  EXPECT_TRUE(index_of(counting(1000, -500))->layout().direct);
  EXPECT_FALSE(index_of(std::vector{1, 1'000'000})->layout().direct);
}

TEST_P(JoinProperty, OneRepeatAmongManyKeysIsFound) {
  detail::profile_of(context).cache_bytes = 96;
  for (const int stride : {2, 20'011}) {
    std::vector<int> keys = counting(100'000);
    for (int& key : keys) key *= stride;
    keys.back() = keys[17];
    expect_join(queue, keys, keys);
  }
}

TEST_P(JoinProperty, HashesThatCollideAreToldApart) {
  // All land in the last bucket, wrap round, and agree in the half of the hash that claims a slot.
  std::vector<std::uint64_t> keys;
  for (std::uint64_t i = 0; i < 300; ++i) keys.push_back(unhash(~(i << 32U)));
  const std::vector<std::uint64_t> build(keys.begin(), keys.begin() + 200);
  EXPECT_TRUE(index_of(build).has_value());
  expect_join(queue, build, keys);
}

}  // namespace
}  // namespace clrt::test
