// Values on their way into a table, and out again.
#include <span>
#include <sstream>

#include "query/examples.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::test {
namespace {

using namespace query;

class QueryTableTest : public DeviceTest {
 protected:
  Table table{
      {"flag", Nullable<bool>{true, none, false}},
      {"count", std::vector<std::uint64_t>{0, 1, UINT64_MAX}},
      {"ratio", Nullable<float>{0.1F, -2, none}},
      {"price", std::vector{-5, 0, 1250}, Type::decimal(9, 2)},
      {"total", Nullable<Decimal128>{none, units_of("-100000000000000000001"), units_of("7")},
       Type::decimal(30, 1)},
      {"day", std::vector{-1, 0, 19'782}, Type::date()},
      {"at", std::vector<std::int64_t>{-1, 0, 1500},
       Type::timestamp(TimeUnit::milliseconds, "UTC")},
      {"name", Nullable<std::string>{"Åsa", none, "Bo"}},
      Field{"city", Nullable<std::int8_t>{1, 0, none}}.with_dictionary({"Rome", "Oslo"})};
  Texts rows{
      "true 0 0.1 -0.05 null 1969-12-31 1969-12-31 23:59:59.999Z Åsa Oslo",
      "null 1 -2 0.00 -10000000000000000000.1 1970-01-01 1970-01-01 00:00:00.000Z null Rome",
      "false 18446744073709551615 null 12.50 0.7 2024-02-29 1970-01-01 00:00:01.500Z Bo null"};
};

TEST_F(QueryTableTest, EveryTypeGoesToTheDeviceAndBack) {
  const Table on_device = table.to_device(queue);
  EXPECT_TRUE(on_device["name"].on_device());
  EXPECT_FALSE(on_device.to_host(queue)["name"].on_device());
  for (const Table& copy : {table, on_device, on_device.to_host(queue), from(on_device).run(queue),
                            from(table).run(queue)}) {
    EXPECT_EQ(rows_of(copy), rows);
    EXPECT_EQ(rows_of(copy.slice(1, 2).to_device(queue).slice(1, 1)), Texts{rows[2]});
    EXPECT_EQ(rows_of(copy.slice(3, 0).to_device(queue).to_host(queue)), Texts{});
    EXPECT_EQ(from(copy).columns(), from(table).columns());
  }
}

TEST_F(QueryTableTest, ValuesComeInTheTypeThatIsAskedFor) {
  EXPECT_EQ(table["price"].values<int>(), (std::vector{-5, 0, 1250}));
  EXPECT_EQ(table["price"].values<double>(), (std::vector{-0.05, 0.0, 12.5}));
  EXPECT_EQ(table["flag"].values<std::optional<bool>>(), (Nullable<bool>{true, none, false}));
  EXPECT_EQ(table["total"].values<std::optional<Decimal128>>()[1].value_or(Decimal128{}).high, -6);
  EXPECT_EQ(table["city"].dictionary(), (Texts{"Rome", "Oslo"}));
  EXPECT_EQ(summary_of(table["name"].dictionary_coded()), "string: Åsa, null, Bo");

  const auto error = [](const auto& call) { return error_of<InvalidArgument>(call); };
  EXPECT_THAT(error([&] { table["flag"].values<bool>(); }), mentions("row 1 of 'flag' is null"));
  EXPECT_THAT(error([&] { table["count"].values<std::int64_t>(); }), mentions("row 2 of 'count'"));
  EXPECT_THAT(error([&] { table["name"].values<double>(); }), mentions("'name' is string"));
  EXPECT_THAT(error([&] { table["day"].column(); }), mentions("'day' is in host memory"));
  EXPECT_THAT(error([&] { table["days"]; }), mentions("'days'", "'day'"));
  EXPECT_THAT(error([&] { table.slice(2, 2); }), mentions("pass its end at 3"));
}

TEST_F(QueryTableTest, AFieldSharesTheMemoryOfItsView) {
  const Buffer<int> days = upload(queue, std::vector{1, 2, 3});
  const Table dates{{"day", days.slice(1, 2), Type::date()}};
  upload(queue, std::vector{7, 8, 9}, days);
  EXPECT_EQ(summary_of(dates["day"]), "date: 1970-01-09, 1970-01-10");

  const Field total = table.to_device(queue)["total"];
  const Field again{"again", total.wide_decimals(), Type::decimal(30, 0), total.validity()};
  EXPECT_EQ(summary_of(again), "decimal(30, 0): null, -100000000000000000001, 7");
}

TEST_F(QueryTableTest, NoLaterWriteToAViewReachesAResultOrABuiltTable) {
  const std::vector ids{1'000'003, 2'000'006, 3'000'009};
  const Buffer<int> keys = upload(queue, ids);
  const Buffer<int> values = upload(queue, std::vector{10, 20, 30});
  const Query rows = from({{"id", keys}, {"value", values}});
  const Table passed_on = rows.filter(!col("id").is_null()).limit(2).run(queue);
  const Query built = rows.build(queue, on("id"));
  upload(queue, std::vector{ids[2], ids[1], ids[0]}, keys);
  fill(queue, values, -1);
  EXPECT_THAT(rows_of(passed_on), testing::ElementsAre("1000003 10", "2000006 20"));
  EXPECT_THAT(sorted_rows_of(from({{"id", ids}}).join(built, on("id")).run(queue)),
              testing::ElementsAre("1000003 10", "2000006 20", "3000009 30"));
}

TEST_F(QueryTableTest, ViewsOfEveryFormAreCopiedWhole) {
  const Table owned = Table{{"s", Nullable<std::string>{"pen", none, "ink"}}}.to_device(queue);
  const Buffer<int> codes = upload(queue, std::vector{1, 0, 1});
  const Table views{{"text", owned["s"].column()},
                    Field{"word", codes}.with_dictionary({"z", "a"}),
                    {"cents", codes, Type::decimal(3, 2)}};
  const Table result = from(views).run(queue);
  fill(queue, codes, 0);
  EXPECT_THAT(rows_of(result), testing::ElementsAre("pen a 0.01", "null z 0.00", "ink a 0.01"));
  EXPECT_NE(result["text"].column().bytes().native(), owned["s"].column().bytes().native());
  EXPECT_EQ(from(views).limit(0).run(queue).size(), 0);
}

TEST_F(QueryTableTest, AResultOutlivesTheHostMemoryThatItCameFrom) {
  std::vector<int> numbers = counting(5000);
  const Table result = from({{"n", HostColumn{numbers}}}).run(queue);
  std::ranges::fill(numbers, -1);
  EXPECT_EQ(result["n"].values<int>(), counting(5000));
}

TEST_F(QueryTableTest, RefusesFieldsThatDoNotFit) {
  const auto error = [](const auto& make) { return error_of<InvalidArgument>(make); };
  const Field one{"one", std::vector{1}};
  EXPECT_THAT(error([&] { return Table{one, one}; }), mentions("two columns are named 'one'"));
  EXPECT_THAT(error([&] { return Table{one, table["day"]}; }), mentions("'day' has 3"));
  EXPECT_THAT(error([] { return Table{std::vector<Field>{}}; }), mentions("at least one column"));
  EXPECT_THAT(error([] {
                return Field{"x", std::vector{1.0}, Type::date()};
              }),
              mentions("'x' holds float64", "date"));
  EXPECT_THAT(error([&] { table["day"].with_dictionary({}); }), mentions("'day' holds date"));
}

TEST_F(QueryTableTest, PrintsItself) {
  std::ostringstream text;
  text << Table{table["name"], table["price"], table["flag"]}.to_device(queue);
  EXPECT_EQ(text.str(),
            "name            price  flag\n"
            "string  decimal(9, 2)  bool\n"
            "Åsa             -0.05  true\n"
            "null             0.00  null\n"
            "Bo              12.50  false\n");
  text << Table{{"n", counting(1000)}};
  EXPECT_THAT(text.str(), testing::EndsWith("   18\n   19\n... 1000 rows in all\n"));
}

TEST_F(QueryTableTest, AnUploadNeedsNoRoomBeyondItsColumn) {
  const Context discrete{{.memory_budget = 16 << 20}};
  detail::profile_of(discrete).shares_host_memory = false;
  Queue own{discrete};
  const std::vector<std::int64_t> numbers = counting<std::int64_t>(1'200'000);
  const Table moved = Table{{"n", numbers}}.to_device(own);
  EXPECT_TRUE(moved["n"].values<std::int64_t>() == numbers);
}

/// Integers cross the bus as narrow as they fit. The rows fill 2.3 stages.
void check_narrow_uploads(std::mt19937_64& random, std::size_t stage_bytes, std::size_t rows) {
  const Context discrete{{.staging_threads = 2}};
  detail::profile_of(discrete).shares_host_memory = false;
  detail::profile_of(discrete).staging_bytes = stage_bytes;
  Queue own{discrete};
  const auto bytes_of_upload = [&]<class T>(const std::vector<T>& values) {
    const Counters before = discrete.counters();
    const Table table = Table{{"x", values}}.to_device(own);
    const std::uint64_t bytes = (discrete.counters() - before).upload_bytes;
    const std::vector<T> read = table["x"].template values<T>();
    EXPECT_TRUE(
        std::ranges::equal(std::as_bytes(std::span{read}), std::as_bytes(std::span{values})));
    return static_cast<double>(bytes) / static_cast<double>(rows);
  };

  std::vector<std::int64_t> longs(rows);
  for (std::int64_t& value : longs) value = static_cast<std::int32_t>(random());
  std::vector<Decimal128> decimals;
  decimals.reserve(rows);
  for (const std::int64_t value : longs)
    decimals.push_back({static_cast<std::uint64_t>(value), value >> 63U});
  EXPECT_EQ(bytes_of_upload(longs), 4);
  EXPECT_EQ(bytes_of_upload(decimals), 4);

  // The first of three stages stays narrow.
  longs[rows / 2] = std::int64_t{INT32_MAX} + 1;
  EXPECT_NEAR(bytes_of_upload(longs), 6.25, 0.01);
  decimals[rows / 2] = {std::uint64_t{1} << 31U, 0};
  EXPECT_NEAR(bytes_of_upload(decimals), 5.75, 0.01);
  decimals[rows / 2] = {std::uint64_t{1} << 63U, 0};
  EXPECT_NEAR(bytes_of_upload(decimals), 10.76, 0.01);
}

TEST_F(DeviceTest, EveryKernelWidensANarrowUpload) { check_narrow_uploads(random, 4096, 1171); }

TEST_F(DeviceTest, SeveralThreadsNarrowAnUpload) {
  check_narrow_uploads(random, 1U << 20U, 300'001);
}

}  // namespace
}  // namespace clrt::test
