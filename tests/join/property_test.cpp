// Seeded random joins over every layout.
#include <algorithm>
#include <set>

#include "join/layouts.hpp"
#include "join/reference.hpp"
#include "join/table/key_index.hpp"

namespace clrt::test {
namespace {

/// The inverse of the table's 64-bit hash, with which a test can choose where keys land.
std::uint64_t unhash(std::uint64_t hash) {
  const auto inverse = [](std::uint64_t odd) {
    std::uint64_t result = odd;
    for (int i = 0; i < 5; ++i) result *= 2 - odd * result;
    return result;
  };
  hash *= inverse(0xc4ceb9fe1a85ec53);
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

  std::uint64_t seed() const { return detail::table_policy(context).seed; }

  /// Sizes gather round the ends of tiles.
  std::size_t draw_size() {
    const std::size_t power = std::size_t{1} << (9 + random() % 8);
    return random() % 2 == 0 ? power - 1 + random() % 3 : 1 + random() % power;
  }

  template <class Key>
  void check_random_joins() {
    for (int round = 0; round < 6 * patterns; ++round) {
      SCOPED_TRACE(round);
      const int pattern = round % patterns;
      const bool repeats = round / patterns % 2 != 0;
      // Where `join` is chained, a LookupTable has local slices.
      constexpr std::array<std::optional<Slicing>, 3> slicings{
          {{}, Slicing::global, Slicing::chained}};
      force(context, slicings.at(round / (2 * patterns)));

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
      expect_join(queue, build, probe, {{JoinKind::inner, all_kinds[1 + random() % 5]}});
    }
  }

  template <class Key>
  std::optional<detail::KeyIndex> index_of(const std::vector<Key>& keys,
                                           std::size_t only_probe = 0) {
    const auto column = upload(queue, keys);
    const detail::RawView& raw = detail::raw_of(column);
    std::optional<detail::KeyIndex> index{std::in_place, queue, raw, std::nullopt, only_probe};
    if (!index->finish(queue, raw)) index.reset();
    return index;
  }

  /// For small tiles, and so few slices. Returns false where the profile's groups are too large.
  bool shrink_local_memory(std::size_t bytes) {
    detail::Profile& profile = detail::profile_of(context);
    const bool can = profile.ptx == 0 && profile.largest_group <= 256;
    if (can) profile.local_bytes = bytes;
    return can;
  }

  /// A search for an absent key is as long as the stretch of full buckets that it starts in.
  std::size_t longest_stretch(const std::vector<std::uint64_t>& keys) {
    const std::vector<std::uint32_t> words = download(queue, index_of(keys)->table());
    std::size_t longest = 0;
    for (std::size_t word = 1, length = 0; word < words.size(); word += 4) {
      length = words[word] == no_row ? 0 : length + 1;
      longest = std::max(longest, length);
    }
    return longest;
  }
};
CLRT_TEST_EACH_SHAPE(JoinProperty);

TEST_P(JoinProperty, Int32) { check_random_joins<std::int32_t>(); }
TEST_P(JoinProperty, Uint32) { check_random_joins<std::uint32_t>(); }
TEST_P(JoinProperty, Int64) { check_random_joins<std::int64_t>(); }
TEST_P(JoinProperty, Uint64) { check_random_joins<std::uint64_t>(); }

TEST_P(JoinProperty, EveryKernelAtASmallSize) {
  shrink_local_memory(8192);
  force(context, Slicing::local);
  for (const int step : {1, 20'011}) {
    std::vector<int> keys = counting(2100);
    std::shuffle(keys.begin() + 300, keys.end(), random);  // the first make a long run
    for (int& key : keys) key = (step == 1 ? key : key / 2) * step;
    std::vector<int> probe(keys.begin(), keys.begin() + 700);
    probe.resize(800, -5);  // a tail
    const LookupTable table{queue, upload(queue, keys)};
    EXPECT_EQ(download_pairs(queue, table.probe(queue, upload(queue, probe), {.ordered = true})),
              reference_join(keys, probe));
  }
  force(context, {});
  const std::vector<int> dense = counting(2100);
  const auto column = upload(queue, dense);
  Pairs pairs = download_pairs(queue, join(queue, column, column));
  std::ranges::sort(pairs);
  EXPECT_EQ(pairs, reference_join(dense, dense));
}

TEST_P(JoinProperty, EveryKernelOfAChainedTable) {
  shrink_local_memory(16384);
  force(context, Slicing::chained);
  std::vector<int> keys = counting(2100);
  for (int& key : keys) key *= 20'011;
  std::vector<int> probe(keys.begin(), keys.begin() + 700);
  probe.resize(800, -5);
  probe.resize(900, keys.back());  // two tails
  EXPECT_EQ(index_of(keys, probe.size())->layout().chained, 1U);
  expect_one_call(queue, upload(queue, probe), upload(queue, keys), {keys, probe}, {});
}

TEST_P(JoinProperty, ChainsGrowLongerBeforeSlicesGrowTooMany) {
  const std::size_t size = shrink_local_memory(16384) ? 150'000 : 40'000'000;
  force(context, Slicing::chained);
  std::vector<RowId> keys = counting<RowId>(size);
  for (RowId& key : keys) key *= 20'011;
  EXPECT_EQ(index_of(keys, size)->layout().chained, 2U);
  const auto column = upload(queue, keys);
  EXPECT_EQ(download(queue, join(queue, column, column, {.ordered = true}).build_rows),
            counting<RowId>(size));
  keys[size / 2] = keys[17];
  EXPECT_FALSE(index_of(keys, size).has_value());
}

TEST_P(JoinProperty, AChainTellsHashesApartUntilItsSliceIsFull) {
  force(context, Slicing::chained);
  // All are in one bucket, and half of them have one tag.
  std::vector<std::uint64_t> keys = counting<std::uint64_t>(4000);
  for (std::uint64_t& key : keys) key = seed() + unhash(key % 2 == 0 ? key : key << 32U);
  const std::vector<std::uint64_t> few(keys.begin(), keys.begin() + 30);
  EXPECT_NE(index_of(few, 1)->layout().chained, 0U);
  expect_join(queue, few, keys);
  EXPECT_EQ(index_of(keys, 1)->layout().shape.slices, 1U);
  expect_join(queue, keys, few);
}

TEST_P(JoinProperty, TheLayoutFollowsTheKeys) {
  for (const std::size_t size : {1000, 30'000}) {  // built by one group, and by many
    std::vector<int> keys = counting(size, -500);
    for (int& key : keys) key *= 3;
    EXPECT_TRUE(index_of(keys)->layout().direct());
    std::ranges::shuffle(keys, random);
    EXPECT_TRUE(index_of(keys)->layout().direct());
    expect_join(queue, keys, keys);
    keys[1] = 1'000'000'000;  // which the sample misses
    EXPECT_FALSE(index_of(keys)->layout().direct());
    expect_join(queue, keys, keys);
    keys[2] = keys[3];
    expect_join(queue, keys, keys);
    for (int& key : keys) key = static_cast<int>(random());
    expect_join(queue, keys, keys);
  }
  EXPECT_FALSE(index_of(std::vector{1, 1'000'000})->layout().direct());
}

TEST_P(JoinProperty, KeysInPatternsSpreadOverTheTable) {
  force(context, Slicing::none);
  for (const std::uint64_t step : {4096UL, 1UL << 44U, 0x100000001UL << 11U, 0xffffffffUL}) {
    std::vector<std::uint64_t> keys = counting<std::uint64_t>(1U << 20U);
    for (std::uint64_t& key : keys) key *= step;
    EXPECT_LT(longest_stretch(keys), 120U) << step;
  }
}

TEST_P(JoinProperty, KeysThatCollideInOneContextSpreadInAnother) {
  std::vector<std::uint64_t> keys = counting<std::uint64_t>(3000);
  for (std::uint64_t& key : keys) key = seed() + unhash(key);
  EXPECT_GE(longest_stretch(keys), keys.size());
  detail::table_policy(context).seed = detail::table_policy(Context{}).seed;
  EXPECT_LT(longest_stretch(keys), 120U);
}

TEST_P(JoinProperty, FingerprintsMadeToCollideTakeFewPassesAndKeepTheirOrder) {
  // Without a seed, a fingerprint is stir(stir(first) + second + 1).
  std::vector<std::uint64_t> firsts;
  std::vector<std::uint64_t> seconds;
  constexpr std::uint32_t keys = 2000;
  for (std::uint64_t row = 0; row < 2 * keys; ++row) {
    const std::uint64_t hashed = row % keys;
    firsts.push_back(unhash(hashed));
    seconds.push_back(0 - (hashed ^ hashed >> 32U));
  }
  const Keys columns{upload(queue, firsts), upload(queue, seconds)};
  const Counters before = context.counters();
  const GroupBy groups{queue, columns};
  EXPECT_LT((context.counters() - before).launches, 200U);
  ASSERT_EQ(groups.size(), keys);
  const auto first_rows = download(queue, groups.first_rows(queue));
  EXPECT_THAT(first_rows, testing::WhenSorted(counting<RowId>(keys)));
  detail::table_policy(context).seed = random();
  EXPECT_EQ(download(queue, GroupBy{queue, columns}.first_rows(queue)), first_rows);
  EXPECT_EQ(LookupTable(queue, columns).count(queue, columns), 4 * keys);
}

TEST_P(JoinProperty, OneRepeatAmongManyKeysIsFound) {
  force(context, Slicing::chained);
  for (const int stride : {2, 20'011}) {
    std::vector<int> keys = counting(100'000);
    for (int& key : keys) key *= stride;
    keys.back() = keys[17];
    expect_join(queue, keys, keys);
  }
}

TEST_P(JoinProperty, KeysInTheTablesOrderMakeLongRuns) {
  force(context, Slicing::chained);
  std::vector<std::uint64_t> keys(150'000);
  const std::uint64_t step = UINT64_MAX / keys.size();
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = seed() + unhash(i * step);
  // Slices then have short runs too, and long ones far apart.
  std::shuffle(keys.begin() + 50'000, keys.begin() + 51'000, random);
  for (std::size_t i = 0; i < 70'000; i += 2) std::swap(keys[i], keys[i + 80'000]);
  EXPECT_GT(index_of(keys)->layout().shape.slices, 1U);
  expect_join(queue, keys, keys);
  keys[70'001] = keys[70'000];
  EXPECT_FALSE(index_of(keys).has_value());
}

TEST_P(JoinProperty, HashesThatCollideAreToldApart) {
  // All land in the last bucket, wrap round, and agree in the half of the hash that claims a slot.
  std::vector<std::uint64_t> keys;
  keys.reserve(300);
  for (std::uint64_t i = 0; i < 300; ++i) keys.push_back(seed() + unhash(~(i << 32U)));
  const std::vector<std::uint64_t> build(keys.begin(), keys.begin() + 200);
  EXPECT_TRUE(index_of(build).has_value());
  expect_join(queue, build, keys);

  // They overfill their slice, so the table does without slices.
  for (const Slicing slicing : {Slicing::local, Slicing::global}) {
    force(context, slicing);
    EXPECT_EQ(index_of(build)->layout().shape.slices, 1U);
    expect_join(queue, build, keys);
  }
}

TEST_P(JoinProperty, ASearchEndsInASliceThatIsExactlyFull) {
  force(context, Slicing::local);
  const std::size_t slots =
      index_of(std::vector<std::uint64_t>{0, 1UL << 40U, 1, 2})->layout().shape.slice_size;
  std::vector<std::uint64_t> keys;
  for (std::uint64_t i = 0; i <= slots; ++i) keys.push_back(seed() + unhash(i));
  const std::vector<std::uint64_t> build(keys.begin() + 1, keys.end());
  EXPECT_GT(index_of(build)->layout().shape.slices, 1U);
  expect_join(queue, build, keys);
}

TEST_P(JoinProperty, KeysThatCrowdABinAreSortedAnotherWay) {
  // Runs stay short, since the hot key is spread over many tiles.
  force(context, Slicing::local);
  std::vector<int> keys(200'000);
  for (int& key : keys)
    key = random() % 500 == 0 ? 7 : static_cast<int>(random() % 90'000 * 20'011);
  expect_join(queue, keys, {7, 20'011, 8});
}

}  // namespace
}  // namespace clrt::test
