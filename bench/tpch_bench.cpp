// TPC-H's query 1, the pricing summary, at scale factor 16: eight aggregates over seven 32-bit
// columns, in four groups.
#include <array>
#include <cmath>
#include <mutex>

#include "host_data.hpp"
#include "query_timing.hpp"

namespace bench {
namespace {

using namespace clrt::query;

// Days since 1970.
constexpr int first_order_day = 8035;  // 1992-01-01
constexpr int last_order_day = 10440;  // 1998-08-02
constexpr int current_day = 9298;      // 1995-06-17
constexpr int last_ship_day = 10471;   // 1998-09-02

const std::vector<std::string> return_flags{"A", "N", "R"};
const std::vector<std::string> line_statuses{"F", "O"};

/// The flag and the status index those words. The last four are in hundredths.
struct LineItems {
  std::vector<int> shipdate, flag, status, quantity, price, discount, tax;
};

LineItems draw_line_items(Run& run) {
  LineItems l;
  draw_rows(run, {&l.shipdate, &l.flag, &l.status, &l.quantity, &l.price, &l.discount, &l.tax},
            run.scaled(96'000'000), [&](Random& random, std::size_t first, std::size_t end) {
              for (std::size_t row = first; row < end; ++row) {
                const int ordered = random.between(first_order_day, last_order_day);
                const int shipped = ordered + random.between(1, 121);
                const int received = shipped + random.between(1, 30);
                const int pieces = random.between(1, 50);
                l.shipdate[row] = shipped;
                l.flag[row] = received > current_day ? 1 : 2 * random.between(0, 1);
                l.status[row] = shipped > current_day ? 1 : 0;
                l.quantity[row] = 100 * pieces;
                l.price[row] = pieces * random.between(90'000, 209'900);
                l.discount[row] = random.between(0, 10);
                l.tax[row] = random.between(0, 8);
              }
            });
  return l;
}

Table upload_line_items(clrt::Queue& queue, const LineItems& items) {
  const auto column = [&](const std::vector<int>& values) {
    return clrt::Column{clrt::upload(queue, values)};
  };
  return {{"shipdate", column(items.shipdate), Type::date()},
          Field{"returnflag", column(items.flag)}.with_dictionary(return_flags),
          Field{"linestatus", column(items.status)}.with_dictionary(line_statuses),
          {"quantity", column(items.quantity), Type::decimal(4, 2)},
          {"price", column(items.price), Type::decimal(8, 2)},
          {"discount", column(items.discount), Type::decimal(2, 2)},
          {"tax", column(items.tax), Type::decimal(2, 2)}};
}

Query pricing_summary(const Table& line_items) {
  const Expr discounted = col("price") * (1 - col("discount"));
  return from(line_items)
      .filter(col("shipdate") <= date(1998, 9, 2))
      .group_by({"returnflag", "linestatus"},
                {sum(col("quantity")), sum(col("price")), sum(discounted).as("discounted"),
                 sum(discounted * (1 + col("tax"))).as("charge"), mean(col("quantity")),
                 mean(col("price")), mean(col("discount")), count().as("lines")})
      .sort({"returnflag", "linestatus"});
}

struct Sums {
  std::int64_t quantity = 0, price = 0, discounted = 0, charge = 0, discount = 0, lines = 0;

  void add(const Sums& other) {
    quantity += other.quantity;
    price += other.price;
    discounted += other.discounted;
    charge += other.charge;
    discount += other.discount;
    lines += other.lines;
  }
};

/// By flag, and then by status.
using Summary = std::array<Sums, 6>;

Summary summarise_on_host(const LineItems& items) {
  Summary summary;
  std::mutex mutex;
  in_parallel(items.price.size(), [&](std::size_t first, std::size_t end) {
    Summary own;
    for (std::size_t row = first; row < end; ++row) {
      if (items.shipdate[row] > last_ship_day) continue;
      const std::int64_t discounted = std::int64_t{items.price[row]} * (100 - items.discount[row]);
      own[2 * items.flag[row] + items.status[row]].add(
          {items.quantity[row], items.price[row], discounted, discounted * (100 + items.tax[row]),
           items.discount[row], 1});
    }
    const std::scoped_lock lock{mutex};
    for (std::size_t group = 0; group < own.size(); ++group) summary[group].add(own[group]);
  });
  return summary;
}

void check_summary(const Table& result, const Summary& summary) {
  std::size_t row = 0;
  for (std::size_t group = 0; group < summary.size(); ++group) {
    const Sums& sums = summary[group];
    if (sums.lines == 0) continue;
    verify(row < result.size(), "a group is missing");
    const auto is = [&]<class T>(const char* name, const T& expected) {
      return result[name].values<T>()[row] == expected;
    };
    const auto is_mean = [&](const char* name, std::int64_t hundredths) {
      const double expected = static_cast<double>(hundredths) / static_cast<double>(sums.lines);
      return std::abs(100 * result[name].values<double>()[row] - expected) <= 1e-12 * expected;
    };
    verify(is("returnflag", return_flags[group / 2]) && is("linestatus", line_statuses[group % 2]),
           "the groups are wrong, or out of order");
    verify(is("sum(quantity)", sums.quantity) && is("sum(price)", sums.price) &&
               is("discounted", sums.discounted) && is("charge", sums.charge) &&
               is("lines", sums.lines),
           "a sum or a count is wrong");
    verify(is_mean("mean(quantity)", sums.quantity) && is_mean("mean(price)", sums.price) &&
               is_mean("mean(discount)", sums.discount),
           "a mean is wrong");
    ++row;
  }
  verify(row == result.size(), "there is a group too many");
}

Body measure_pricing_summary(Timing timing) {
  return [=](Run& run) {
    const LineItems items = draw_line_items(run);
    const Query query = pricing_summary(upload_line_items(run.queue, items));
    check_summary(time_query(run, query, timing), summarise_on_host(items));
  };
}

}  // namespace

void add_tpch_benchmarks(const Add& add) {
  add("tpch/q1", benchmark::kMillisecond, measure_pricing_summary(Timing::to_host));
  add("first_query/tpch_q1", benchmark::kMillisecond, measure_pricing_summary(Timing::first_run));
}

}  // namespace bench
