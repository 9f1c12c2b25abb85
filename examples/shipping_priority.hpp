// A query in the shape of TPC-H's third, with generated tables and an answer from the host:
//
//     select o.key, sum(i.price * (100 - i.discount))
//     from customers c, orders o, items i
//     where c.segment = 'BUILDING' and c.key = o.customer and o.key = i.order
//       and o.date < day and i.shipped > day
//     group by o.key
#pragma once

#include <array>
#include <clrt/clrt.hpp>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace shipping {

constexpr std::string_view segment = "BUILDING";
constexpr int day = 1169;

/// `Array` is a vector on the host, and a buffer on the device.
template <template <class...> class Array>
struct Tables {
  Array<int> customer_key, segment_offsets;
  Array<char> segment_bytes;
  Array<int> order_key, order_customer, order_date;
  Array<int> item_order, item_shipped, item_price;
  Array<std::uint8_t> item_discount;
};

using HostTables = Tables<std::vector>;
using DeviceTables = Tables<clrt::Buffer>;

/// A row for each order that has revenue outstanding.
struct Result {
  clrt::Buffer<int> order_key;
  clrt::Column revenue;
};

using Answer = std::map<int, std::int64_t>;

class Query {
 public:
  explicit Query(const clrt::Context& context)
      : discount_(clrt::Program{context, source}.kernel("discount")) {}

  Result operator()(clrt::Queue& queue, const DeviceTables& tables) const {
    const auto take = [&](const auto& column, const auto& rows) {
      return clrt::gather(queue, column, rows);
    };

    const clrt::Column segments{tables.segment_offsets, tables.segment_bytes};
    const auto customers = clrt::select(queue, "equals(segment, wanted)",
                                        {{"segment", segments}, {"wanted", segment}});
    const auto early =
        clrt::select(queue, "date < day", {{"date", tables.order_date}, {"day", day}});
    const auto unshipped =
        clrt::select(queue, "date > day", {{"date", tables.item_shipped}, {"day", day}});

    // A join of selected rows gives places in the selections, so its rows are gathered twice.
    const clrt::LookupTable by_customer{queue, take(tables.customer_key, customers)};
    const clrt::Matches placed = by_customer.probe(queue, take(tables.order_customer, early));
    const auto order_keys = take(tables.order_key, take(early, placed.probe_rows));

    const clrt::LookupTable by_order{queue, order_keys};
    const clrt::Matches owed = by_order.probe(queue, take(tables.item_order, unshipped));
    const auto items = take(unshipped, owed.probe_rows);

    const clrt::Buffer<int> revenue{queue, items.size()};
    discount_(queue, items.size(), items, tables.item_price, tables.item_discount, revenue);

    const clrt::GroupBy orders{queue, owed.build_rows};
    return {take(order_keys, take(owed.build_rows, orders.first_rows(queue))),
            orders.sum(queue, revenue)};
  }

 private:
  static constexpr const char* source = R"(
    kernel void discount(global const uint* rows, global const int* price,
                         global const uchar* percent, global int* revenue) {
      const uint row = rows[get_global_id(0)];
      revenue[get_global_id(0)] = price[row] * (100 - percent[row]);
    })";

  clrt::Kernel discount_;
};

/// As in TPC-H, there are ten orders to a customer and one to seven items to an order, orders use a
/// quarter of their keys' range, and each table is sorted by its key.
inline HostTables generate(int orders, std::uint64_t seed) {
  constexpr std::array segments{"AUTOMOBILE", "BUILDING", "FURNITURE", "HOUSEHOLD", "MACHINERY"};
  std::mt19937_64 random{seed};
  const auto below = [&](int end) { return std::uniform_int_distribution{0, end - 1}(random); };

  HostTables tables;
  const int customers = orders / 10 + 1;
  tables.segment_offsets.push_back(0);
  for (int key = 1; key <= customers; ++key) {
    const std::string_view name = segments.at(below(segments.size()));
    tables.customer_key.push_back(key);
    tables.segment_bytes.insert(tables.segment_bytes.end(), name.begin(), name.end());
    tables.segment_offsets.push_back(static_cast<int>(tables.segment_bytes.size()));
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

inline DeviceTables to_device(clrt::Queue& queue, const HostTables& host) {
  const auto up = [&](const auto& column) { return clrt::upload(queue, column); };
  return {up(host.customer_key), up(host.segment_offsets), up(host.segment_bytes),
          up(host.order_key),    up(host.order_customer),  up(host.order_date),
          up(host.item_order),   up(host.item_shipped),    up(host.item_price),
          up(host.item_discount)};
}

/// Whether the result has exactly the rows of the answer.
inline bool agrees(clrt::Queue& queue, const Result& result, const Answer& answer) {
  const auto keys = clrt::download(queue, result.order_key);
  const auto revenue = clrt::download(queue, result.revenue.values<std::int64_t>());
  Answer found;
  for (std::size_t i = 0; i < keys.size(); ++i) found[keys[i]] = revenue.at(i);
  return keys.size() == answer.size() && found == answer;
}

inline Answer answer_on_host(const HostTables& tables) {
  std::unordered_set<int> customers;
  for (std::size_t i = 0; i < tables.customer_key.size(); ++i) {
    const std::string name(tables.segment_bytes.begin() + tables.segment_offsets[i],
                           tables.segment_bytes.begin() + tables.segment_offsets[i + 1]);
    if (name == segment) customers.insert(tables.customer_key[i]);
  }
  std::unordered_set<int> orders;
  for (std::size_t i = 0; i < tables.order_key.size(); ++i) {
    if (tables.order_date[i] < day && customers.count(tables.order_customer[i]) != 0) {
      orders.insert(tables.order_key[i]);
    }
  }
  Answer answer;
  for (std::size_t i = 0; i < tables.item_order.size(); ++i) {
    if (tables.item_shipped[i] > day && orders.count(tables.item_order[i]) != 0) {
      answer[tables.item_order[i]] +=
          std::int64_t{tables.item_price[i]} * (100 - tables.item_discount[i]);
    }
  }
  return answer;
}

}  // namespace shipping
