// Joins orders to shops, sums the sales of each region, and then grows those sums month by month
// on the device until together they pass a target. Returns 0 only if the host finds the same.

#include <clrt/clrt.hpp>
#include <cstdint>
#include <exception>
#include <iostream>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr int shop_count = 500;
constexpr int order_count = 100'000;
constexpr std::int64_t target_cents = 1'000'000'000;

constexpr const char* forecast_source = R"(
  #include <clrt/flow/step.cl>

  kernel void grow(CLRT_STEP, global long* sales) {
    CLRT_STEP_GUARD;
    sales[get_global_id(0)] += sales[get_global_id(0)] / 50;  // 2% a month
  }

  kernel void check(CLRT_STEP, global const long* sales, uint regions, long target,
                    global long* record, ulong record_offset) {
    CLRT_STEP_GUARD;
    long total = 0;
    for (uint i = 0; i < regions; ++i) total += sales[i];
    record[record_offset] = total;
    if (total > target) clrt_stop();
  })";

using Sales = std::map<std::string, std::int64_t>;  // cents, by region

struct Tables {
  std::vector<int> shop_ids;
  std::vector<std::string> shop_regions;
  std::vector<std::optional<int>> order_shops;
  std::vector<int> order_cents;
};

Tables make_tables() {
  const std::vector<std::string> regions{"coast", "highlands", "islands", "lakes", "plains"};
  std::mt19937 random{42};
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  Tables tables;
  for (int shop = 0; shop < shop_count; ++shop) {
    tables.shop_ids.push_back(shop);
    tables.shop_regions.push_back(regions[below(regions.size())]);
  }
  for (int order = 0; order < order_count; ++order) {
    std::optional<int>& shop = tables.order_shops.emplace_back();
    if (below(20) != 0) shop = below(shop_count + 50);  // some shops are null, and some unknown
    tables.order_cents.push_back(below(10'000));
  }
  return tables;
}

Sales sales_on_host(const Tables& tables) {
  Sales sales;
  for (int order = 0; order < order_count; ++order) {
    const int shop = tables.order_shops[order].value_or(shop_count);
    if (shop < shop_count) sales[tables.shop_regions[shop]] += tables.order_cents[order];
  }
  return sales;
}

std::vector<std::int64_t> forecast_on_host(Sales sales) {
  std::vector<std::int64_t> totals;
  while (totals.empty() || totals.back() <= target_cents) {
    std::int64_t& total = totals.emplace_back();
    for (auto& region : sales) {
      region.second += region.second / 50;
      total += region.second;
    }
  }
  return totals;
}

}  // namespace

int main() try {
  const Tables tables = make_tables();
  clrt::Context context;
  clrt::Queue queue{context};

  // An inner join drops the orders whose shop is null or unknown.
  using namespace clrt::query;
  const Table orders{{"shop", tables.order_shops}, {"cents", tables.order_cents}};
  const Table shops{{"shop", tables.shop_ids}, {"region", tables.shop_regions}};
  const Table by_region = from(orders)
                              .join(from(shops), on("shop"))
                              .group_by({"region"}, {sum(col("cents")).as("sales")})
                              .run(queue);

  // The device decides when to stop; the host only hears each month's total.
  const clrt::Program program{context, forecast_source};
  const clrt::Kernel grow = program.kernel("grow");
  const clrt::Kernel check = program.kernel("check");
  const auto growing = clrt::duplicate(queue, by_region["sales"].column().values<std::int64_t>());
  std::vector<std::int64_t> totals;
  clrt::StepLog<std::int64_t> log{queue, [&](auto, std::int64_t sum) { totals.push_back(sum); }};
  const clrt::LoopResult result = clrt::run_until(queue, /*max_steps=*/1200, [&](clrt::Step step) {
    grow(queue, growing.size(), step, growing);
    check(queue, 1, step, growing, growing.size(), target_cents, log.record(step));
  });

  const auto regions = by_region["region"].values<std::string>();
  const auto sums = by_region["sales"].values<std::int64_t>();
  Sales sales;
  for (std::size_t i = 0; i < regions.size(); ++i) sales[regions[i]] = sums[i];
  std::cout << by_region << "Sales pass the target after " << result.steps << " months.\n";
  const Sales expected = sales_on_host(tables);
  const bool right = sales == expected && totals == forecast_on_host(expected) &&
                     result.stopped() && result.steps == totals.size();
  if (!right) std::cerr << "The device and the host disagree.\n";
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
