#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "runtime/context/profile.hpp"
#include "support/host_columns.hpp"

namespace clrt::test {
namespace {

class GroupByTest : public ShapeTest {
 protected:
  /// The rows of each group, in the device's order of groups.
  using Members = std::vector<std::vector<RowId>>;

  /// Groups the keys on the host, and checks the device's groups against that.
  template <class Key>
  Members check_groups(const GroupBy& groups, const std::vector<Key>& keys) {
    std::map<Key, std::vector<RowId>> by_key;
    for (RowId row = 0; row < keys.size(); ++row) by_key[keys[row]].push_back(row);
    EXPECT_EQ(groups.size(), by_key.size());

    Members members;
    std::vector<std::uint32_t> ids(keys.size());
    std::vector<std::uint32_t> sizes;
    for (const RowId first : download(queue, groups.first_rows(queue))) {
      const std::vector<RowId>& rows = members.emplace_back(by_key.at(keys.at(first)));
      by_key.erase(keys[first]);
      EXPECT_EQ(rows.front(), first);
      for (const RowId row : rows) ids[row] = static_cast<std::uint32_t>(sizes.size());
      sizes.push_back(static_cast<std::uint32_t>(rows.size()));
    }
    EXPECT_TRUE(by_key.empty());
    EXPECT_EQ(download(queue, groups.dense_ids(queue)), ids);
    EXPECT_EQ(download(queue, groups.count(queue)), sizes);
    return members;
  }

  /// Floats are small whole numbers, so that their sums are exact in any order.
  template <class T, class Sum>
  void check_aggregates(const GroupBy& groups, const Members& members, unsigned null_percent) {
    std::size_t size = 0;
    for (const auto& rows : members) size += rows.size();
    const auto cells = random_cells(random, size, null_percent, [&] {
      return std::is_integral_v<T> ? static_cast<T>(random())
                                   : static_cast<T>(static_cast<int>(random() % 201) - 100);
    });
    using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
    std::vector<std::uint32_t> counts(members.size());
    Cells<Sum> sums(members.size());
    Cells<T> lows(members.size());
    Cells<T> highs(members.size());
    for (std::size_t g = 0; g < members.size(); ++g) {
      for (const RowId row : members[g]) {
        if (!cells[row]) continue;
        const T value = *cells[row];
        ++counts[g];
        sums[g] = static_cast<Sum>(static_cast<Wrapping>(sums[g].value_or(0)) +
                                   static_cast<Wrapping>(value));
        lows[g] = std::min(lows[g].value_or(value), value);
        highs[g] = std::max(highs[g].value_or(value), value);
      }
    }

    const Column values = upload_cells(queue, cells);
    SCOPED_TRACE(to_string(values.type()));
    EXPECT_EQ(download(queue, groups.count(queue, values)), counts);
    EXPECT_EQ(download_cells<Sum>(queue, groups.sum(queue, values)), sums);
    EXPECT_EQ(download_cells<T>(queue, groups.min(queue, values)), lows);
    EXPECT_EQ(download_cells<T>(queue, groups.max(queue, values)), highs);
  }

  /// Groups of every size, from one row to a good part of them all.
  std::vector<int> skewed_keys(std::size_t size) {
    std::vector<int> keys(size);
    for (int& key : keys) key = static_cast<int>(random() % (1U << random() % 16));
    return keys;
  }

  /// As they are, they index a table. Spread out, they are sorted into segments.
  void check_keys(std::vector<int> keys, unsigned null_percent) {
    SCOPED_TRACE(keys.size());
    for (const std::uint32_t stride : {1U, 100'000'007U}) {
      for (int& key : keys) key = static_cast<int>(static_cast<std::uint32_t>(key - 3) * stride);
      const GroupBy groups{queue, upload(queue, keys)};
      check_aggregates<std::int32_t, std::int64_t>(groups, check_groups(groups, keys),
                                                   null_percent);
    }
  }

  GroupBy one_group(std::size_t size) { return {queue, upload(queue, std::vector(size, 7))}; }
};
CLRT_TEST_EACH_SHAPE(GroupByTest);

TEST_P(GroupByTest, RunsEveryKernel) { check_keys(skewed_keys(3001), 30); }

TEST_P(GroupByTest, TakesGroupsOfAnySize) {
  for (const std::size_t size : {0, 1, 32, 511, 512, 513, 4096, 20'001}) {
    check_keys(skewed_keys(size), 50);
    for (const int rows_each : {1, 32, 512, 700, 1 << 20}) {
      auto keys = counting(size);
      for (int& key : keys) key /= rows_each;
      std::ranges::shuffle(keys, random);
      check_keys(keys, 0);
    }
  }
}

TEST_P(GroupByTest, TakesLongGroupsThatPassTheCache) {
  detail::profile_of(context).cache_bytes = 64 << 10;
  std::vector<int> keys(70'001);
  for (int& key : keys) key = static_cast<int>(random() % (1U << random() % 6));
  check_keys(keys, 10);
}

TEST_P(GroupByTest, TakesEachKindOfNumber) {
  const auto keys = skewed_keys(5000);
  const GroupBy groups{queue, upload(queue, keys)};
  const Members members = check_groups(groups, keys);
  check_aggregates<float, float>(groups, members, 20);
  if (GetParam() == "portable") return;  // the shapes differ only by the size of the state
  check_aggregates<std::int8_t, std::int64_t>(groups, members, 20);
  check_aggregates<std::uint16_t, std::uint64_t>(groups, members, 20);
  check_aggregates<std::uint32_t, std::uint64_t>(groups, members, 100);
  check_aggregates<std::int64_t, std::int64_t>(groups, members, 0);  // these sums wrap
  check_aggregates<double, double>(groups, members, 20);
}

TEST_P(GroupByTest, ANarrowRangeOfWideKeysIsSortedOnlyForFloats) {
  std::vector<std::int64_t> keys(20'000);
  for (std::int64_t& key : keys)
    key = (std::int64_t{1} << 32U) - 2 + 2 * static_cast<int>(random() % 3);
  const GroupBy groups{queue, upload(queue, keys)};
  const Members members = check_groups(groups, keys);
  EXPECT_TRUE(
      std::ranges::is_sorted(members, {}, [&](const auto& rows) { return keys[rows.front()]; }));
  const Counters before = context.counters();
  groups.sum(queue, upload(queue, std::vector<float>(keys.size())));
  const Counters first = context.counters();
  groups.sum(queue, upload(queue, std::vector<float>(keys.size())));
  EXPECT_LT((context.counters() - first).launches, (first - before).launches)
      << "only the first sum of floats sorts";
}

TEST_P(GroupByTest, NullsAreKeysLikeAnyOther) {
  constexpr std::size_t size = 3000;
  const auto numbers = random_cells(random, size, 20, [&] { return random() % 2 * 77; });
  const auto words = random_cells(random, size, 20, [&] { return std::string(random() % 9, 'a'); });
  check_groups(GroupBy{queue, upload_cells(queue, numbers)}, numbers);

  std::vector<std::pair<std::optional<std::uint64_t>, std::optional<std::string>>> both;
  both.reserve(size);
  for (std::size_t row = 0; row < size; ++row) both.emplace_back(numbers[row], words[row]);
  const Keys keys{upload_cells(queue, numbers), upload_cells(queue, words)};
  const Members members = check_groups(GroupBy{queue, keys}, both);
  EXPECT_EQ(check_groups(GroupBy{queue, keys}, both), members) << "the order of groups changed";

  for (const std::size_t nulls : {0, 1, 100}) {
    const Cells<std::string> only_nulls(nulls);
    check_groups(GroupBy{queue, upload_cells(queue, only_nulls)}, only_nulls);
  }
}

TEST_P(GroupByTest, OrdersNanAboveAllAndNegativeZeroBelowZero) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const GroupBy groups = one_group(2);
  const auto aggregate = [&](auto member, float one, float other) {
    const Column result = (groups.*member)(queue, upload(queue, std::vector{one, other}));
    return download(queue, result.values<float>()).at(0);
  };
  EXPECT_EQ(aggregate(&GroupBy::min, -nan, infinity), infinity);
  EXPECT_EQ(aggregate(&GroupBy::max, -infinity, -infinity), -infinity);
  EXPECT_TRUE(std::isnan(aggregate(&GroupBy::max, -nan, infinity)));
  EXPECT_TRUE(std::isnan(aggregate(&GroupBy::min, nan, -nan)));
  EXPECT_TRUE(std::isnan(aggregate(&GroupBy::sum, 1, nan)));
  EXPECT_TRUE(std::signbit(aggregate(&GroupBy::min, 0.0F, -0.0F)));
  EXPECT_FALSE(std::signbit(aggregate(&GroupBy::max, 0.0F, -0.0F)));
}

TEST_P(GroupByTest, FloatSumsRepeatExactly) {
  const auto keys = upload(queue, skewed_keys(30'000));
  std::vector<float> values(keys.size());
  std::ranges::generate(values, [&] { return std::normal_distribution<float>{0, 1e6F}(random); });
  const auto sums = [&] {
    const Column result = GroupBy{queue, keys}.sum(queue, upload(queue, values));
    return download(queue, result.values<float>());
  };
  const auto first = sums();
  for (int run = 0; run < 3; ++run) EXPECT_EQ(sums(), first);
}

TEST_P(GroupByTest, AggregatesDoNotBlock) {
  const GroupBy groups = one_group(2);
  const Column values = upload_cells(queue, Cells<int>{std::nullopt, 4});
  const auto reals = upload(queue, std::vector{1.F, 2.F});
  const Counters before = context.counters();
  const Column sums = groups.sum(queue, values);
  groups.sum(queue, reals);
  EXPECT_EQ((context.counters() - before).host_waits, 0U);
  EXPECT_EQ(download_cells<std::int64_t>(queue, sums), Cells<std::int64_t>{4});
}

TEST_P(GroupByTest, NeedsDoublesOnlyToSumThem) {
  detail::profile_of(context).fp64 = false;
  const GroupBy groups = one_group(2);
  const auto values = upload(queue, std::vector{-1.5, -2.5});
  EXPECT_EQ(download_cells<double>(queue, groups.max(queue, values)), Cells<double>{-1.5});
  EXPECT_THAT(error_of<Unsupported>([&] { groups.sum(queue, values); }), mentions("fp64"));
}

TEST_P(GroupByTest, NamesWhatIsWrong) {
  const GroupBy groups = one_group(2);
  const Column words = upload_cells(queue, Cells<std::string>{"a", std::nullopt});
  EXPECT_THAT(download(queue, groups.count(queue, words)), testing::ElementsAre(1));
  EXPECT_THAT(error_of<InvalidArgument>([&] { groups.min(queue, words); }), mentions("strings"));
  const auto three = upload(queue, counting(3));
  EXPECT_THAT(error_of<InvalidArgument>([&] { groups.sum(queue, three); }),
              mentions("3 rows", "had 2"));
  EXPECT_THAT(error_of<InvalidArgument>([&] { groups.count(queue, three); }), mentions("3 rows"));
}

TEST_P(GroupByTest, ALongFloatSumDoesNotDrift) {
  constexpr std::size_t rows = 3'000'000;
  const GroupBy groups{queue, upload(queue, std::vector<int>(rows))};
  const Column sum = groups.sum(queue, upload(queue, std::vector(rows, 0.1F)));
  EXPECT_FLOAT_EQ(download(queue, sum.values<float>()).front(),
                  static_cast<float>(double{0.1F} * rows));
}

}  // namespace
}  // namespace clrt::test
