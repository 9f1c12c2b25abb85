// A query in the shape of TPC-H's third, with generated tables and an answer from the host.
#pragma once

#include <array>
#include <clrt/clrt.hpp>
#include <cstdint>
#include <map>
#include <random>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace shipping {

constexpr std::string_view segment = "BUILDING";
constexpr int today = 1169;

struct Tables {
  std::vector<int> customer_key;
  std::vector<std::string_view> customer_segment;
  std::vector<int> order_key, order_customer, order_date;
  std::vector<int> item_order, item_shipped, item_price;
  std::vector<std::uint8_t> item_discount;
};

/// Uploads the tables, and plans the revenue that each order of a segment has yet to ship on a day.
inline clrt::query::Query unshipped_revenue(clrt::Queue& queue, const Tables& tables) {
  using namespace clrt::query;
  const Table customers{{"customer", tables.customer_key}, {"segment", tables.customer_segment}};
  const Table orders{{"order", tables.order_key},
                     {"customer", tables.order_customer},
                     {"date", tables.order_date}};
  const Table items{{"order", tables.item_order},
                    {"shipped", tables.item_shipped},
                    {"price", tables.item_price},
                    {"discount", tables.item_discount}};

  const Query buyers = from(customers.to_device(queue)).filter(col("segment") == segment);
  const Query placed =
      from(orders.to_device(queue)).filter(col("date") < today).join(buyers, on("customer"));
  return from(items.to_device(queue))
      .filter(col("shipped") > today)
      .join(placed, on("order"))
      .group_by({"order"}, {sum(col("price") * (100 - col("discount"))).as("revenue")});
}

/// As in TPC-H, there are ten orders to a customer and one to seven items to an order, orders use a
/// quarter of their keys' range, and each table is sorted by its key.
inline Tables generate(int orders, std::uint64_t seed) {
  constexpr std::array segments{"AUTOMOBILE", "BUILDING", "FURNITURE", "HOUSEHOLD", "MACHINERY"};
  std::mt19937_64 random{seed};
  const auto below = [&](int end) { return std::uniform_int_distribution{0, end - 1}(random); };

  Tables tables;
  const int customers = orders / 10 + 1;
  for (int key = 1; key <= customers; ++key) {
    tables.customer_key.push_back(key);
    tables.customer_segment.emplace_back(segments.at(below(segments.size())));
  }
  for (auto* column : {&tables.item_order, &tables.item_shipped, &tables.item_price}) {
    column->reserve(std::size_t{5} * orders);
  }
  for (int order = 0; order < orders; ++order) {
    tables.order_key.push_back(4 * order + below(4));
    tables.order_customer.push_back(1 + below(customers));
    tables.order_date.push_back(below(2406));
    for (int items = 1 + below(7); items > 0; --items) {
      tables.item_order.push_back(tables.order_key.back());
      tables.item_shipped.push_back(tables.order_date.back() + 1 + below(121));
      tables.item_price.push_back(90'000 + below(10'000'000));
      tables.item_discount.push_back(static_cast<std::uint8_t>(below(11)));
    }
  }
  return tables;
}

/// Revenue by order.
using Answer = std::map<int, std::int64_t>;

/// Whether the result has exactly the rows of the answer.
inline bool agrees(const clrt::query::Table& result, const Answer& answer) {
  const auto keys = result["order"].values<int>();
  const auto revenue = result["revenue"].values<std::int64_t>();
  Answer found;
  for (std::size_t i = 0; i < keys.size(); ++i) found[keys[i]] = revenue.at(i);
  return keys.size() == answer.size() && found == answer;
}

inline Answer answer_on_host(const Tables& tables) {
  std::unordered_set<int> customers;
  for (std::size_t i = 0; i < tables.customer_key.size(); ++i) {
    if (tables.customer_segment[i] == segment) customers.insert(tables.customer_key[i]);
  }
  std::unordered_set<int> orders;
  for (std::size_t i = 0; i < tables.order_key.size(); ++i) {
    if (tables.order_date[i] < today && customers.count(tables.order_customer[i]) != 0) {
      orders.insert(tables.order_key[i]);
    }
  }
  Answer answer;
  for (std::size_t i = 0; i < tables.item_order.size(); ++i) {
    if (tables.item_shipped[i] > today && orders.count(tables.item_order[i]) != 0) {
      answer[tables.item_order[i]] +=
          std::int64_t{tables.item_price[i]} * (100 - tables.item_discount[i]);
    }
  }
  return answer;
}

}  // namespace shipping
