// The steps of a plan, on rows few enough to write out or regular enough to predict.
#include <future>

#include "query/examples.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::test {
namespace {

using namespace query;

/// `value(row)` for each row.
template <class Value>
auto tabulated(int rows, const Value& value) {
  std::vector<decltype(value(0))> values;
  values.reserve(rows);
  for (int row = 0; row < rows; ++row) values.push_back(value(row));
  return values;
}

class OperatorTest : public DeviceTest {
 protected:
  Query on_device(const Table& table) { return from(table.to_device(queue)); }
  Texts in_order(const Query& query) { return rows_of(query.run(queue)); }
  Texts in_any_order(const Query& query) { return sorted_rows_of(query.run(queue)); }

  Query left = on_device({{"k", Nullable<int>{1, 2, 3, none}}, {"a", std::vector{10, 20, 30, 40}}});
  Query right = on_device({{"k", Nullable<int>{1, 2, 4, none}}, {"a", std::vector{15, 15, 6, 7}}});
};

TEST_F(OperatorTest, ARowWhoseResidualFailsIsUnmatched) {
  const auto joined = [&](JoinKind kind) {
    return in_any_order(left.join(right, on("k"), kind, col("a") < col("a_right")));
  };
  EXPECT_EQ(joined(JoinKind::left), (Texts{"1 10 15", "2 20 null", "3 30 null", "null 40 null"}));
  EXPECT_EQ(joined(JoinKind::anti), (Texts{"2 20", "3 30", "null 40"}));
  EXPECT_EQ(joined(JoinKind::full), (Texts{"1 10 15", "2 20 null", "2 null 15", "3 30 null",
                                           "4 null 6", "null 40 null", "null null 7"}));
}

TEST_F(OperatorTest, ATableThatWasBuiltIsNotBuiltAgain) {
  const JoinKeys keys{{"k"}, {"k"}, true};
  const Query joined = left.join(right.build(queue, keys), keys);
  EXPECT_EQ(in_any_order(joined), (Texts{"1 10 15", "2 20 15", "null 40 7"}));
  EXPECT_THAT(joined.explain(queue), testing::Not(mentions("lookup table")));
}

TEST_F(OperatorTest, NumbersRowsAcrossFiltersAndPipelines) {
  const Query rows = concatenate({left.filter(col("a") != 20), right}).with_row_numbers("n");
  EXPECT_EQ(in_order(rows.filter(col("n") % 2 == 0)),
            (Texts{"1 10 0", "null 40 2", "2 15 4", "null 7 6"}));
}

TEST_F(OperatorTest, ACpuScreensALongProbeOfAShortHashedTable) {
  const auto keys = [](int rows, std::int64_t step) {
    return from({Field{"k", tabulated(rows, [&](int row) { return row * step << 20; })}});
  };
  const Query matches = keys(70'000, 1).join(keys(100, 1000), on("k")).aggregate({count()});
  EXPECT_EQ(in_order(matches), Texts{"70"});
  EXPECT_EQ(matches.explain(queue).find("screen") != std::string::npos,
            detail::profile_of(context).cpu_shaped());
}

TEST_F(OperatorTest, NamesInBracesAreSeveralKeys) {
  EXPECT_EQ(on({"shop", "day"}).left, (Texts{"shop", "day"}));
  EXPECT_EQ(on({"shop", "day"}).right, (Texts{"shop", "day"}));
  EXPECT_EQ(on({"shop", "day"}, {"store", "date"}).right, (Texts{"store", "date"}));
  EXPECT_EQ(on({"shop"}, {"store"}).left, Texts{"shop"});
}

TEST_F(OperatorTest, AKeyMayBeTheSameForAllRows) {
  const Query sparse = on_device({{"id", std::vector{5, 1'000'000'000}}, {"b", std::vector{1, 2}}});
  const auto joined = [&](int id) {
    return in_any_order(left.select({col("a"), Expr{id}.as("id")}).join(sparse, on("id")));
  };
  EXPECT_EQ(joined(5), (Texts{"10 5 1", "20 5 1", "30 5 1", "40 5 1"}));
  EXPECT_EQ(joined(6), Texts{});
}

TEST_F(OperatorTest, ASemiJoinOnStringsThatRepeatMakesNoPairs) {
  const Query all =
      on_device({{"s", tabulated(300'000, [](int row) { return std::to_string(row % 3); })}});
  const Query kept =
      all.join(all.filter(col("s") != "1"), on("s"), JoinKind::semi).aggregate({count()});
  EXPECT_EQ(in_order(kept), Texts{"200000"});
  EXPECT_THAT(kept.explain(queue), testing::Not(mentions("pairs")));
}

TEST_F(OperatorTest, ASortIsStableEitherWay) {
  const Query rows = on_device({{"key", Nullable<int>{4, 9, 4, none, 9}}, {"row", counting(5)}});
  const auto order = [&](const SortKey& key) {
    return rows.sort({key}).run(queue)["row"].values<int>();
  };
  EXPECT_EQ(order(descending("key")), (std::vector{1, 4, 0, 2, 3}));
  EXPECT_EQ(order(ascending("key", Nulls::first)), (std::vector{3, 0, 2, 1, 4}));
}

TEST_F(OperatorTest, AggregatesNothing) {
  const Expr a = col("a");
  const Query nothing = left.filter(a < 0);
  EXPECT_EQ(in_order(nothing.aggregate({sum(a), count(), mean(a), min(a), variance(a)})),
            Texts{"null 0 null null null"});
  EXPECT_EQ(in_order(left.limit(0).aggregate({count_distinct(a), sum(a)})), Texts{"0 null"});
}

TEST_F(OperatorTest, OnlyATotalThatOverflowsIsAnError) {
  constexpr std::int64_t huge = 9'000'000'000'000'000'000;
  const Expr n = col("n");
  const auto twice_and = [&](std::int64_t last) {
    return on_device({{"n", std::vector{huge, huge, last}}});
  };
  EXPECT_EQ(in_order(twice_and(huge).aggregate(
                {mean(n), wrapping_sum(n), variance(n), sum(n.cast(Type::decimal(19, 0)))})),
            Texts{"9e+18 8553255926290448384 0 27000000000000000000"});
  EXPECT_EQ(in_order(twice_and(-huge).aggregate({sum(n)})), Texts{"9000000000000000000"});
  EXPECT_THAT(error_of_running(queue, twice_and(0).aggregate({sum(n)})),
              mentions("sum(n) overflows int64"));
  const Query wide = on_device({{"n", std::vector(4, units_of('9' + std::string(37, '0')))}});
  EXPECT_THAT(error_of_running(queue, wide.aggregate({sum(n)})),
              mentions("sum(n) overflows decimal(38, 0)"));
}

TEST_F(OperatorTest, SumsOfFloatsDoNotDrift) {
  const Table result =
      on_device({{"x", std::vector(3'000'000, 0.1F)},
                 {"far", tabulated(3'000'000, [](int row) { return 1e9 + row % 2; })}})
          .aggregate({sum(col("x")).as("sum"), variance(col("far")).as("variance")})
          .run(queue);
  EXPECT_NEAR(result["sum"].values<double>().front(), 3e6 * double{0.1F}, 1e-4);
  EXPECT_NEAR(result["variance"].values<double>().front(), 0.25 * 3e6 / (3e6 - 1), 1e-8);
}

TEST_F(OperatorTest, AVarianceSurvivesALargeMean) {
  constexpr int rows = 3'000'000;
  const auto value = [](int row) -> std::optional<double> {
    if (row % 3 == 0) return 1'700'000'000'123;
    if (row % 3 == 1) return -1.7e12 + row / 3 % 2;
    // Whole chunks have no value, and the first one is an outlier.
    if (row < rows / 2) return {};
    return row < rows / 2 + 3 ? 0 : 1e9 + 0.1;
  };
  const Table table{{"group", tabulated(rows, [](int row) { return row % 3 * 0.5; })},
                    {"x", tabulated(rows, value)}};
  const Context small{{.memory_budget = 16 << 20}};
  Queue in_chunks{small};
  const auto variances = [](const Query& source, Queue& queue) {
    const Query groups = source.group_by({"group"}, {variance(col("x")).as("variance")});
    return groups.sort({"group"}).run(queue)["variance"].values<double>();
  };
  const double outlier = (1e9 + 0.1) * (1e9 + 0.1) / 500'000;
  for (const auto& found :
       {variances(on_device(table), queue), variances(from(table), in_chunks)}) {
    EXPECT_EQ(found[0], 0);
    EXPECT_NEAR(found[1], 0.25 * 1e6 / (1e6 - 1), 1e-7);
    EXPECT_NEAR(found[2], outlier, 1e-12 * outlier);
  }
}

TEST_F(OperatorTest, ASubplanThatIsUsedTwiceRunsOnce) {
  const Query some = left.filter(col("a") > 15);
  const Query both = concatenate({some, some.with_columns({(col("a") + decimal("0.5")).as("a")})});
  EXPECT_EQ(in_order(both),
            (Texts{"2 20.0", "3 30.0", "null 40.0", "2 20.5", "3 30.5", "null 40.5"}));
  EXPECT_THAT(both.explain(queue),
              testing::AllOf(mentions("filter a > 15"),
                             testing::Not(testing::ContainsRegex("a > 15.*a > 15"))));
}

TEST_F(OperatorTest, AScalarNeedsNoWait) {
  const Query marked =
      left.select({(col("a") > left.aggregate({mean(col("a"))}).scalar()).as("is_high")});
  EXPECT_EQ(in_order(marked), (Texts{"false", "false", "true", "true"}));
  const Counters before = context.counters();
  marked.run(queue);
  EXPECT_EQ((context.counters() - before).downloads, 0U);

  const Query keys = left.select({col("k")});
  EXPECT_EQ(in_order(right.limit(1).select({keys.limit(0).scalar()})), Texts{"null"});
  EXPECT_THAT(error_of_running(queue, right.select({keys.scalar()})), mentions("'k' has 4 rows"));
}

TEST_F(OperatorTest, TablesMayHaveHundredsOfColumns) {
  constexpr int width = 304;
  std::vector<Field> fields;
  fields.reserve(width);
  for (int i = 0; i < width; ++i)
    fields.emplace_back(std::to_string(i), Nullable<int>{i + 2, i + 1, none, i + 3});
  const Query wide = on_device(fields);
  const Table result = wide.join(wide, on("0")).sort({descending("0")}).limit(2).run(queue);
  ASSERT_EQ(result.fields().size(), 2 * width - 1);
  for (int i = 1; i < width; ++i) {
    for (const std::string& name : {std::to_string(i), std::to_string(i) + "_right"})
      EXPECT_EQ(result[name].values<int>(), (std::vector{i + 3, i + 2})) << name;
  }
}

TEST_F(OperatorTest, APlanMayBeAsDeepAsTheLimit) {
  Query rows = left;
  for (int step = 0; step < 250; ++step) rows = rows.select({(!col("a").is_null()).as("a")});
  EXPECT_EQ(in_order(rows), Texts(4, "true"));
}

TEST_F(OperatorTest, ThreadsMayRunOneQuery) {
  const Table sales{{"id", tabulated(6000, [](int row) { return row % 4; })}};
  const Table cities{{"id", counting(3)}, {"city", Texts{"Oslo", "Rome", "Oslo"}}};
  const Query counts = from(sales)
                           .join(on_device(cities), on("id"))
                           .filter(col("id").is_in({0, 1, 2}) && col("city") != "Bern")
                           .group_by({"city"}, {count()});
  std::vector<std::future<void>> threads(4);
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      Queue own{context};
      for (int run = 0; run < 10; ++run)
        EXPECT_EQ(sorted_rows_of(counts.run(own)), (Texts{"Oslo 3000", "Rome 1500"}));
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

using OperatorShapeTest = ShapeTest;
CLRT_TEST_EACH_SHAPE(OperatorShapeTest);

TEST_P(OperatorShapeTest, ALimitKeepsTheFirstRowsOfAStableSort) {
  constexpr int size = 20'011;
  const auto keys = tabulated(size, [&](int) { return static_cast<int>(random() % 500); });
  std::vector<int> order = counting(size);
  std::ranges::stable_sort(order, std::greater{}, [&](int row) { return keys[row]; });
  const Query sorted = from(Table{{"key", keys}, {"row", counting(size)}}.to_device(queue))
                           .sort({descending("key")});
  for (const int kept : {0, 1, 10, 2048, 2049, 5000, size, size + 1}) {
    EXPECT_EQ(sorted.limit(kept).run(queue)["row"].values<int>(),
              std::vector(order.begin(), order.begin() + std::min(kept, size)));
  }
}

TEST_P(OperatorShapeTest, AHashedTableOfGroupsGrows) {
  constexpr int groups = 100'000;
  const auto keys = tabulated(3 * groups, [](int row) { return row % groups * 1'000'000'007LL; });
  const Query sums = from(Table{{"key", keys}, {"row", counting(3 * groups)}}.to_device(queue))
                         .group_by({"key"}, {sum(col("row")).as("sum")});
  const Table result = sums.run(queue);
  Texts expected = tabulated(groups, [&](int group) {
    return std::to_string(keys[group]) + ' ' + std::to_string(3 * (group + groups));
  });
  std::ranges::sort(expected);
  EXPECT_EQ(sorted_rows_of(result), expected);
  EXPECT_THAT(sums.explain(queue), testing::ContainsRegex("hashed table.*hashed table"));
}

TEST_P(OperatorShapeTest, RunsEveryKernelOfEachSinkAndTable) {
  constexpr int size = 2400;
  const Query rows = from(Table{
      {"row", counting(size)},
      {"few", tabulated(size, [](int row) { return row % 3; })},
      {"many", tabulated(size, [](int row) { return row % 100; })},
      {"sparse", tabulated(size, [](int row) { return row % 4 * 1'000'003; })},
      {"word", tabulated(size, [](int row) {
         return row % 4 != 3 ? std::optional{std::to_string(row % 4)} : none;
       })}}.to_device(queue));
  const Expr row = col("row");
  const auto run = [&](const Query& query) { return sorted_rows_of(query.run(queue)); };

  // Groups: sums for each work-item, a shared cache, and a hashed table with every kind of state.
  EXPECT_EQ(run(rows.group_by({"few"}, {sum(row), max(row)})),
            (Texts{"0 958800 2397", "1 959600 2398", "2 960400 2399"}));
  EXPECT_EQ(run(rows.group_by({"many"}, {sum(row.cast(ColumnType::int64)).as("sum")})
                    .filter(col("many") == 7)),
            Texts{"7 27768"});
  EXPECT_EQ(run(rows.group_by({"word"}, {min(row.cast(Type::decimal(30, 0))), max(col("word")),
                                         sum(row * 0.5), variance(col("sparse"))})),
            (Texts{"0 0 0 359400 0", "1 1 1 359700 0", "2 2 2 360000 0", "null 3 null 360300 0"}));

  // Joins: a bitmap with a payload, a hashed table with marks, pairs, and a cross join.
  const Query first = rows.filter(row < 3).select({row.as("id"), col("sparse").as("far")});
  const std::vector totals{count(), count(col("far"))};
  const Query some = rows.filter(row < 4).select({row.as("id"), col("word").as("far")});
  EXPECT_EQ(run(rows.join(some, on("many", "id")).aggregate(totals)), Texts{"96 72"});
  EXPECT_EQ(run(rows.join(first, on("sparse", "far"), JoinKind::full).aggregate(totals)),
            Texts{"2400 1800"});
  EXPECT_EQ(run(first.join(rows, on("id", "many"), JoinKind::semi, row > col("far"))
                    .cross_join(rows.select({row}).limit(2))),
            (Texts{"0 0 0", "0 0 1"}));

  // Rows in order, from several pipelines, and the first of a sort.
  const Query words = rows.select({row, col("word")});
  EXPECT_EQ(rows_of(concatenate(
                        {words.filter(row % 1000 == 1), words.sort({descending("word")}).limit(2)})
                        .run(queue)),
            (Texts{"1 1", "1001 1", "2001 1", "2 2", "6 2"}));
}

}  // namespace
}  // namespace clrt::test
