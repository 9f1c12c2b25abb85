// Joins whose tables pass the cache or the device, both of which are made tiny here, against loops
// on the host.
#include <map>
#include <optional>
#include <span>

#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using namespace query;

using MaybeInt = std::optional<int>;
using RowPair = std::pair<MaybeInt, MaybeInt>;

class LargeJoinTest : public ShapeTest {
 protected:
  LargeJoinTest() { detail::profile_of(context).cache_bytes = 2048; }
  ~LargeJoinTest() override { detail::profile_of(context).cache_bytes = cache_bytes; }

  struct Draw {
    int keys = 1500;
    int stride = 1;
    int repeats = 1;
    int probes = 5000;
    int probes_for_match = 1;
  };

  /// A few rows of each side match nothing, and a few have no key.
  void draw(const Draw& shape) {
    const auto key = [&](std::uint64_t number) {
      return static_cast<int>(number) * shape.stride - 9;
    };
    right_keys.clear();
    for (int i = 0; i < shape.keys * shape.repeats; ++i)
      right_keys.emplace_back(key(i % shape.keys));
    std::ranges::shuffle(right_keys, random);
    left_keys.resize(shape.probes);
    for (MaybeInt& own : left_keys)
      own = key(20 + random() % (shape.keys * shape.probes_for_match));
    for (std::size_t i = 0; i < 5; ++i) left_keys[i * 7] = right_keys[i * 11] = std::nullopt;
  }

  static Table side_of(const std::vector<MaybeInt>& keys, const std::string& name) {
    return {{"key", keys}, {name, counting(keys.size())}};
  }

  std::vector<RowPair> expected(JoinKind kind) const {
    std::multimap<MaybeInt, int> table;
    for (int row = 0; row < std::ssize(right_keys); ++row) {
      if (right_keys[row]) table.emplace(right_keys[row], row);
    }
    const bool has_right = kind != JoinKind::semi && kind != JoinKind::anti;
    std::vector<RowPair> pairs;
    std::vector<bool> matched(right_keys.size());
    for (int row = 0; row < std::ssize(left_keys); ++row) {
      const auto [first, end] = table.equal_range(left_keys[row]);
      for (auto match = first; match != end && has_right; ++match) {
        pairs.emplace_back(row, match->second);
        matched[match->second] = true;
      }
      const bool stays_alone =
          first != end ? kind == JoinKind::semi
                       : kind == JoinKind::left || kind == JoinKind::full || kind == JoinKind::anti;
      if (stays_alone) pairs.emplace_back(row, std::nullopt);
    }
    for (int row = 0; row < std::ssize(right_keys); ++row) {
      if (!matched[row] && (kind == JoinKind::right || kind == JoinKind::full))
        pairs.emplace_back(std::nullopt, row);
    }
    std::ranges::sort(pairs);
    return pairs;
  }

  void expect_pairs(const Table& result, JoinKind kind) const {
    const auto lefts = result["left"].values<MaybeInt>();
    const bool has_right = kind != JoinKind::semi && kind != JoinKind::anti;
    const auto rights =
        has_right ? result["right"].values<MaybeInt>() : std::vector<MaybeInt>(lefts.size());
    std::vector<RowPair> pairs;
    pairs.reserve(lefts.size());
    for (std::size_t i = 0; i < lefts.size(); ++i) pairs.emplace_back(lefts[i], rights[i]);
    std::ranges::sort(pairs);
    EXPECT_TRUE(pairs == expected(kind)) << "kind " << static_cast<int>(kind);
  }

  /// Returns how it ran.
  std::string check(JoinKind kind) {
    const Query joined =
        from(side_of(left_keys, "left").to_device(queue))
            .join(from(side_of(right_keys, "right").to_device(queue)), on("key"), kind);
    expect_pairs(joined.run(queue), kind);
    return joined.explain(queue);
  }

  const std::size_t cache_bytes = detail::profile_of(context).cache_bytes;
  std::vector<MaybeInt> left_keys, right_keys;
};
CLRT_TEST_EACH_SHAPE(LargeJoinTest);

TEST_P(LargeJoinTest, EveryKernelCarriesBothSidesOfDenseKeys) {
  draw({.keys = 3000});
  EXPECT_THAT(check(JoinKind::inner), mentions("bring 3000 rows", "bring 5000 rows", "a bitmap"));
}

// The host chooses among these ways, so one shape is enough.
using LargeJoinWayTest = LargeJoinTest;
INSTANTIATE_TEST_SUITE_P(, LargeJoinWayTest, testing::Values("native"),
                         [](const auto& shape) { return shape.param; });

TEST_P(LargeJoinWayTest, SparseKeysAreCarried) {
  draw({.stride = 700'001, .probes = 40'000});
  for (const JoinKind kind : {JoinKind::full, JoinKind::anti})
    EXPECT_THAT(check(kind), mentions("bring 40000 rows", "a hashed table"));
}

TEST_P(LargeJoinWayTest, RepeatedKeysAreCarriedToTheirPairs) {
  draw({.keys = 800, .repeats = 3, .probes = 40'000});
  EXPECT_THAT(check(JoinKind::left), mentions("bring 40000 rows", "the number of pairs"));
}

TEST_P(LargeJoinWayTest, FewMatchesAreScreenedOrGatheredLate) {
  draw({.stride = 70'001, .probes = 40'000, .probes_for_match = 16});
  EXPECT_THAT(check(JoinKind::inner),
              testing::AllOf(mentions("screen with"), testing::Not(mentions("pairs"))));
  EXPECT_THAT(check(JoinKind::right), mentions("screen with"));
  // A screen cannot drop the rows of a left join, or hold this many keys.
  const auto gathers =
      testing::AllOf(mentions("the number of pairs"), testing::Not(mentions("bring 40000 rows")));
  EXPECT_THAT(check(JoinKind::left), gathers);
  draw({.keys = 1900, .stride = 70'001, .probes = 40'000, .probes_for_match = 16});
  EXPECT_THAT(check(JoinKind::inner), gathers);
}

TEST_P(LargeJoinWayTest, RowsKeepTheirPlacesUnlessOneFails) {
  draw({.keys = 60, .probes = 128 * 1024});
  right_keys.assign({1, 2, 3});
  for (MaybeInt& key : left_keys) key = 1 + random() % 3;
  const auto appends = mentions("kernel append_rows\n  scan 131072");
  EXPECT_THAT(check(JoinKind::inner),
              testing::AllOf(mentions("every row has passed"), testing::Not(appends)));
  left_keys[1023] = 4;  // which no sample takes
  EXPECT_THAT(check(JoinKind::inner), testing::AllOf(mentions("every row has passed"), appends));
}

TEST_P(LargeJoinWayTest, AFilterThatDropsNothingSharesNoViewOfTheUsers) {
  const std::vector<int> numbers = counting(40'000);
  const Buffer<int> view = upload(queue, numbers);
  const Field owned = Table{{"owned", numbers}}.to_device(queue)["owned"];
  const Field cents = Table{{"cents", numbers, Type::decimal(9, 2)}}.to_device(queue)["cents"];
  const Table result = from({{"view", view}, owned, cents}).filter(col("view") >= 0).run(queue);
  fill(queue, view, -1);
  EXPECT_EQ(result["view"].values<int>(), numbers);
  EXPECT_EQ(result["cents"].column().type(), ColumnType::int64) << "as a copy would have it";
  EXPECT_EQ(result["owned"].column().values<int>().native(), owned.column().values<int>().native());
}

TEST_P(LargeJoinWayTest, SidesThatAreInOrderStayAsTheyAre) {
  draw({.keys = 3000});
  std::ranges::sort(left_keys);
  std::ranges::sort(right_keys);
  EXPECT_THAT(check(JoinKind::inner), testing::Not(mentions("bring")));
}

TEST_P(LargeJoinWayTest, ASampleThatMissesMostRowsLosesNone) {
  // A sample takes the first rows of each of 128 strides.
  draw({.keys = 60, .probes = 128 * 1024});
  for (std::size_t row = 0; row < left_keys.size(); ++row) {
    if (row % 1024 < 128) left_keys[row] = -1000;
  }
  const std::string plan = check(JoinKind::inner);
  EXPECT_NE(plan.find("kernel append_rows"), plan.rfind("kernel append_rows"));
}

TEST_P(LargeJoinWayTest, RecordsKeepEachTypesValues) {
  constexpr std::size_t rows = 3000;
  const auto column = [&](const char* name, auto value_of, const std::optional<Type>& type = {}) {
    std::vector<std::optional<decltype(value_of(random()))>> values(rows);
    for (auto& value : values) {
      if (random() % 5 != 0) value = value_of(random());
    }
    return Field{name, values, type};
  };
  const auto text = [](std::uint64_t bits) { return std::to_string(bits % 300); };
  std::vector<int> keys = counting(rows);
  std::ranges::shuffle(keys, random);
  const Table table{
      {"key", keys},
      column("flag", [](std::uint64_t bits) { return bits % 2 == 0; }),
      column("tiny", [](std::uint64_t bits) { return static_cast<std::int8_t>(bits); }),
      column("near",
             [](std::uint64_t bits) { return static_cast<std::int64_t>(bits % 999) - 500; }),
      column("real",
             [](std::uint64_t bits) { return bits % 3 == 0 ? -0.0F : static_cast<float>(bits); }),
      column("wide",
             [](std::uint64_t bits) {
               return Decimal128{bits, -static_cast<std::int64_t>(bits % 9)};
             }),
      column("text", text),
      column("word", text).dictionary_coded()};

  const Query rights = from(table.to_device(queue));
  const Query joined = rights.join(rights, on("key"));
  const Table result = joined.run(queue).to_host(queue);
  ASSERT_EQ(result.size(), rows);
  std::vector<std::size_t> row_of_key(rows);
  for (std::size_t row = 0; row < rows; ++row) row_of_key[keys[row]] = row;
  const auto found_keys = result["key"].values<int>();
  for (const Field& field : std::span{table.fields()}.subspan(1)) {
    const auto given = field.values<std::optional<std::string>>();
    std::vector<std::optional<std::string>> wanted;
    wanted.reserve(found_keys.size());
    for (const int key : found_keys) wanted.push_back(given[row_of_key[key]]);
    for (const std::string& name : {field.name(), field.name() + "_right"})
      EXPECT_TRUE(result[name].values<std::optional<std::string>>() == wanted) << name;
  }
  EXPECT_THAT(joined.explain(queue), mentions("bring 3000 rows"));
}

TEST_P(LargeJoinWayTest, NeitherSideNeedFitTheDevice) {
  draw({.keys = 150'000, .stride = 7001, .probes = 200'000});
  const Context small{{.memory_budget = 1 << 20}};
  Queue own{small};
  const Query totals = from(side_of(left_keys, "left"))
                           .join(from(side_of(right_keys, "right")), on("key"), JoinKind::full)
                           .aggregate({count().as("rows"), sum(coalesce({col("left"), -1}) % 1000 *
                                                               (coalesce({col("right"), -1}) % 997))
                                                               .as("sum")});
  const std::vector<RowPair> pairs = expected(JoinKind::full);
  std::int64_t total = 0;
  for (const auto& [left, right] : pairs)
    total += left.value_or(-1) % 1000 * (right.value_or(-1) % 997);
  const Table result = totals.run(own);
  EXPECT_EQ(result["rows"].values<std::size_t>().front(), pairs.size());
  EXPECT_EQ(result["sum"].values<std::int64_t>().front(), total);
}

}  // namespace
}  // namespace clrt::test
