// Whole pipelines against loops on the host, and the promises about how they run.
#include <malloc.h>

#include <map>

#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using namespace query;

/// Orders of customers, in a star.
class PipelineTest : public ShapeTest {
 protected:
  void draw(std::size_t orders, int customers, int stride = 1) {
    customer.clear(), day.clear(), price.clear(), id.clear(), nation.clear(), region.clear();
    for (int i = 0; i < customers; ++i) {
      id.push_back(i * stride - 7);
      nation.push_back(static_cast<int>(random() % 25));
      region.emplace_back(nation.back() % 5 == 2   ? "ASIA"
                          : nation.back() % 5 == 0 ? "EUROPE"
                                                   : "AFRICA");
    }
    for (std::size_t i = 0; i < orders; ++i) {
      customer.push_back(static_cast<int>(random() % (customers + 3)) * stride - 7);
      day.push_back(static_cast<int>(8000 + random() % 2000));
      price.push_back(static_cast<int>(random() % 100'000) - 1000);
    }
  }

  Table orders() const {
    return {{"customer", customer}, {"day", day, Type::date()}, {"price", price}};
  }
  Table customers() const {
    return {{"id", id}, {"nation", nation}, Field{"region", region}.dictionary_coded()};
  }

  static Query revenues(const Query& orders, const Query& customers, const std::string& wanted,
                        int first_year) {
    return orders.join(customers.filter(col("region") == wanted), on("customer", "id"))
        .filter(col("day") >= date(first_year, 1, 1))
        .group_by({"nation"}, {sum(col("price") * 2).as("revenue"), count().as("orders")})
        .sort({descending("nation")});
  }

  void expect_revenues(const Table& result, const std::string& wanted, int first_day) {
    std::map<int, std::size_t> rows;
    for (std::size_t i = 0; i < id.size(); ++i) rows[id[i]] = i;
    std::map<int, std::pair<std::int64_t, std::int64_t>, std::greater<>> groups;
    for (std::size_t i = 0; i < customer.size(); ++i) {
      const auto match = rows.find(customer[i]);
      if (match == rows.end() || region[match->second] != wanted || day[i] < first_day) continue;
      groups[nation[match->second]].first += std::int64_t{2} * price[i];
      ++groups[nation[match->second]].second;
    }
    const auto nations = result["nation"].values<int>();
    const auto sums = result["revenue"].values<std::int64_t>();
    const auto counts = result["orders"].values<std::int64_t>();
    std::vector<decltype(groups)::value_type> found;
    found.reserve(result.size());
    for (std::size_t i = 0; i < result.size(); ++i)
      found.emplace_back(nations[i], std::pair{sums[i], counts[i]});
    EXPECT_THAT(found, testing::ElementsAreArray(groups));
  }

  static constexpr int first_day_of_1995 = 9131;
  std::vector<int> customer, day, price, id, nation;
  std::vector<std::string> region;
};
CLRT_TEST_EACH_SHAPE(PipelineTest);

TEST_P(PipelineTest, RunsEveryKernel) {
  draw(2500, 300);
  const Query sales = from(orders().to_device(queue));
  expect_revenues(revenues(sales, from(customers().to_device(queue)), "ASIA", 1995).run(queue),
                  "ASIA", first_day_of_1995);
  std::ranges::sort(price);
  EXPECT_EQ(sales.sort({"price"}).run(queue)["price"].values<int>(), price);
}

TEST_P(PipelineTest, AStarIsOnePassWithFewWaitsAndNoMemoryThatGrows) {
  std::vector<std::size_t> peaks;
  for (const std::size_t rows : {100'000, 1'000'000}) {
    draw(rows, 5000);
    const Context fresh;
    detail::profile_of(fresh) = detail::profile_of(context);
    Queue own{fresh};
    const Query sales = from(orders().to_device(own));
    const Query people = from(customers().to_device(own));
    const std::size_t inputs = fresh.memory().used_bytes;
    expect_revenues(revenues(sales, people, "ASIA", 1995).run(own), "ASIA", first_day_of_1995);
    peaks.push_back(fresh.memory().peak_bytes - inputs);

    const Counters before = fresh.counters();
    const Table result = revenues(sales, people, "EUROPE", 1970).run(own).to_host(own);
    const Counters used = fresh.counters() - before;
    expect_revenues(result, "EUROPE", 0);
    EXPECT_EQ(used.compiles, 0U);
    EXPECT_LE(used.host_waits, 3U);
    EXPECT_EQ(used.launches, 5U);  // build, aggregate, list the groups, sort, write
    EXPECT_THAT(revenues(sales, people, "ASIA", 1995).explain(own),
                mentions("a bitmap of 5000 keys, an array of 8 bits", "direct table of 25 slots",
                         "wait for the number of rows"));
  }
  EXPECT_LT(peaks[1], peaks[0] + 16384);  // the first run looks at each column in more pieces
}

TEST_P(PipelineTest, OtherLengthsCompileNothing) {
  std::optional<Counters> compiled;
  for (const std::size_t rows : {3000, 1, 70'001, 600'000}) {
    draw(rows, rows == 1 ? 900 : 1000);
    expect_revenues(
        revenues(from(orders().to_device(queue)), from(customers().to_device(queue)), "ASIA", 1995)
            .run(queue),
        "ASIA", first_day_of_1995);
    if (!compiled) compiled = context.counters();
  }
  EXPECT_EQ((context.counters() - *compiled).compiles, 0U);
}

TEST_F(DeviceTest, TenThousandQueriesLeaveMemoryFlat) {
  const auto numbers = upload(queue, counting(64));
  std::size_t heap = 0;
  std::size_t device = 0;
  for (int i = 0; i < 10'000; ++i) {
    const std::string name = "column " + std::to_string(i);
    const Query rows = from({{name, numbers.slice(i % 32)}}).filter(col(name) < 32 + i % 29);
    ASSERT_EQ(rows.aggregate({count().as("n")}).run(queue)["n"].values<int>().at(0),
              32 + i % 29 - i % 32);
    if (i != 100) continue;
    heap = mallinfo2().uordblks;
    device = context.memory().peak_bytes;
  }
  EXPECT_LT(mallinfo2().uordblks, heap + (1U << 20U));
  EXPECT_LE(context.memory().peak_bytes, device + (1U << 20U));
}

TEST_P(PipelineTest, SparseKeysAreHashed) {
  draw(50'000, 3000, 500'009);
  const Query best = revenues(from(orders()), from(customers()), "ASIA", 1995);
  expect_revenues(best.run(queue), "ASIA", first_day_of_1995);
  EXPECT_THAT(best.explain(queue), mentions("with a hashed table"));
}

TEST_P(PipelineTest, GroupsThatOverflowAHashedTableMayGetADirectOne) {
  const Query groups = from({{"key", upload(queue, counting(100'000))}})
                           .filter(col("key") >= 30'000)
                           .group_by({"key"}, {sum(col("key")).as("sum")});
  EXPECT_THAT(groups.explain(queue),
              mentions("a hashed table of 8192", "a direct table of 100000"));
  auto sums = groups.run(queue)["sum"].values<std::int64_t>();
  std::ranges::sort(sums);
  EXPECT_TRUE(sums == counting<std::int64_t>(70'000, 30'000));
}

TEST_P(PipelineTest, AHostTableMayBeTenTimesTheDevice) {
  draw(900'000, 2000);
  const Context small{{.memory_budget = 1 << 20}};
  detail::profile_of(small) = detail::profile_of(context);
  Queue own{small};
  expect_revenues(revenues(from(orders()), from(customers()), "AFRICA", 1995).run(own), "AFRICA",
                  first_day_of_1995);
}

using HostChunksTest = DeviceTest;

TEST_F(HostChunksTest, FewRowsFromEachOfManyChunksTakeLittleRoom) {
  const Context small{{.memory_budget = 1 << 19}};
  detail::profile_of(small).shares_host_memory = false;  // so chunks take of the budget too
  Queue own{small};
  const Table numbers{{"n", counting<std::int64_t>(12'000'000)}};
  const Table found = from(numbers).filter(col("n") % 4000 == 0).run(own);
  std::vector<std::int64_t> expected = counting<std::int64_t>(3000);
  for (std::int64_t& n : expected) n *= 4000;
  EXPECT_EQ(found["n"].values<std::int64_t>(), expected);
}

TEST_P(PipelineTest, FactsFollowAWriteToTheColumn) {
  const auto keys = upload(queue, std::vector{1, 2, 3});
  const Query counts = from({{"key", keys}}).group_by({"key"}, {count().as("n")}).sort({"key"});
  EXPECT_THAT(counts.run(queue)["key"].values<int>(), testing::ElementsAre(1, 2, 3));
  upload(queue, std::vector{900, -5, 900}, keys);
  EXPECT_THAT(counts.run(queue)["key"].values<int>(), testing::ElementsAre(-5, 900));
}

}  // namespace
}  // namespace clrt::test
