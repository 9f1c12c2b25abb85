// What is refused as a plan is made. None of these tests has a device.
#include "query/examples.hpp"

namespace clrt::test {
namespace {

using namespace query;

#define EXPECT_REFUSED(call, ...) \
  EXPECT_THAT(error_of<InvalidArgument>([&] { (void)(call); }), mentions(__VA_ARGS__))

class RefusalTest : public testing::Test {
 protected:
  Query rows = from(
      {{"price", std::vector{1}},
       {"city", Texts{"Oslo"}},
       {"day", std::vector{1}, Type::date()},
       {"local", std::vector<std::int64_t>{1}, Type::timestamp(TimeUnit::seconds, "Europe/Oslo")}});
};

TEST_F(RefusalTest, AWrongNameListsTheRightOnes) {
  EXPECT_REFUSED(rows.filter(col("prize") > 1), "filter", "'prize'", "'price', 'city'");
  EXPECT_REFUSED(rows.with_columns({col("prize") + 1}), "'prize'");
  EXPECT_REFUSED(rows.select({col("city")}).sort({"price"}), "sort", "'price' among 'city'");
  EXPECT_REFUSED(rows.group_by({"town"}, {}), "group_by", "'town'");
  EXPECT_REFUSED(rows.aggregate({count_distinct(col("town"))}), "'town'");
  EXPECT_REFUSED(rows.join(rows, on("price", "cost")), "join", "'cost' among the right side's");
  EXPECT_REFUSED(rows.join(rows, on("price"), JoinKind::left, col("cost") > 1), "'city_right'");
  EXPECT_REFUSED(concatenate({rows, rows.select({col("city")})}), "concatenate", "'price'");
  EXPECT_REFUSED(rows.select({col("city"), col("price").as("city")}), "two columns", "'city'");
}

TEST_F(RefusalTest, ANameWithoutColIsNotTakenForAText) {
  EXPECT_REFUSED(rows.select({"city", "price"}), "select", "col(\"city\")");
  EXPECT_REFUSED(rows.group_by({"city"}, {max("price").as("top")}), "group_by", "col(\"price\")");
  EXPECT_REFUSED(rows.aggregate({count_distinct("city")}), "aggregate", "col(\"city\")");
  EXPECT_EQ(rows.select({Expr{"price"}.as("label")}).columns().front().second, Type::string());
}

TEST_F(RefusalTest, AWrongTypeNamesTheColumn) {
  EXPECT_REFUSED(rows.filter(col("price")), "price is int32, not a condition");
  EXPECT_REFUSED(rows.filter(col("city") == 1), "city is string and 1 is int32");
  EXPECT_REFUSED(rows.filter(col("price").like("1%")), "price is int32");
  EXPECT_REFUSED(rows.filter(col("day").is_in({1, 2})), "day is date and the list is int32");
  EXPECT_REFUSED(rows.select({col("day") * 2}), "day is date");
  EXPECT_REFUSED(rows.select({col("city").cast(ColumnType::int32)}), "city is string");
  EXPECT_REFUSED(rows.select({when(true, col("city"), col("price"))}), "price is int32");
  EXPECT_REFUSED(rows.select({year(col("local"))}), "local is timestamp[s, Europe/Oslo]");
  EXPECT_REFUSED(rows.aggregate({sum(col("city"))}), "sum(city)", "city is string");
  EXPECT_REFUSED(rows.join(rows, on("price", "city")), "'price' is int32 and 'city' is string");
  const Query reals = rows.select({(col("price") * 0.5).as("x"), decimal("0.5").as("exact")});
  EXPECT_REFUSED(reals.join(reals, on("x", "exact")), "'x' is float64 and 'exact' is", "cast one");
  static_assert(!std::is_constructible_v<SortKey, const char*, const char*>);
  EXPECT_REFUSED(concatenate({rows, rows.with_columns({col("day").as("price")})}),
                 "'price' is int32 in one query and date in another");
}

TEST_F(RefusalTest, WrongArguments) {
  EXPECT_REFUSED(rows.select({}), "no column");
  EXPECT_REFUSED(rows.scalar(), "4 columns");
  EXPECT_REFUSED(rows.join(rows, {}), "cross_join");
  EXPECT_REFUSED(concatenate({}), "no query");
  EXPECT_REFUSED(date(2023, 2, 29), "2023-2-29");
  EXPECT_REFUSED(date(2023, 257, 1), "no day");
  EXPECT_REFUSED(decimal("1e5"), "'1e5'");
  EXPECT_REFUSED(decimal(std::string(39, '1')), "38 digits");
  EXPECT_REFUSED(Type::decimal(39, 0), "39 digits");
  EXPECT_REFUSED(round(col("price"), -1), "-1");
  EXPECT_REFUSED(col("price").is_in({1, "Oslo"}), "mixes int32 and string");
  EXPECT_REFUSED(col("price").is_in({col("day")}), "day is no literal");
  EXPECT_REFUSED(col("price").is_in({decimal(std::string(38, '9')), decimal("0.01")}), "64 bits");
  EXPECT_REFUSED(call("", "f(); int g", ColumnType::int32, {}), "not an identifier");
  EXPECT_REFUSED(call("", "f", Type::string(), {}), "cannot return string");
}

/// How many times `step` can be applied before it is refused, with a message that has `reason`.
template <class Part, class Step>
int steps_until_refused(Part part, const Step& step, const std::string& reason) {
  int steps = 0;
  const auto repeat = [&] {
    for (; steps < 100'000; ++steps) part = step(part);
  };
  EXPECT_THAT(error_of<InvalidArgument>(repeat), mentions(reason));
  return steps;
}

TEST_F(RefusalTest, PlansPastTheLimits) {
  const Expr n = col("price");
  const auto negated = [](const Expr& part) { return !part; };
  const auto longer = [&](const Expr& part) { return part || n == 1; };
  const auto doubled = [](const Expr& part) { return part + part; };
  EXPECT_EQ(steps_until_refused(n, negated, "256 deep"), 255);
  EXPECT_EQ(steps_until_refused(n == 0, longer, "is_in"), 254);
  EXPECT_EQ(steps_until_refused(n, doubled, "4000 terms"), 10);

  const auto filtered = [&](const Query& part) { return part.filter(n > 0); };
  const auto twice = [](const Query& part) { return concatenate({part, part}); };
  const auto nested = [&](const Query& part) { return rows.select({part.scalar()}); };
  EXPECT_EQ(steps_until_refused(rows, filtered, "256 deep"), 255);
  EXPECT_LT(steps_until_refused(rows, twice, "20000 steps and terms"), 15);
  EXPECT_LT(steps_until_refused(rows.select({n}), nested, "256 deep"), 256);
}

}  // namespace
}  // namespace clrt::test
