// Select, gather and group-by, alone and in a query. The columns are drawn on the host once for
// each benchmark, and the last trial's output is checked there.
#include <algorithm>
#include <optional>
#include <vector>

#include "../examples/shipping_priority.hpp"
#include "harness.hpp"

namespace bench {
namespace {

using Numbers = std::vector<std::uint32_t>;

constexpr std::size_t column_rows = 64 * mebi;

Numbers draw_below(Run& run, std::size_t size, std::uint64_t end) {
  std::mt19937_64 random{run.seed()};
  Numbers numbers(size);
  for (std::uint32_t& number : numbers) {
    number = static_cast<std::uint32_t>((random() >> 32U) * end >> 32U);
  }
  return numbers;
}

/// Reports the time and the rate of `work`, and returns its last result.
template <class Work>
auto time_rows(Run& run, std::size_t rows, const Work& work) {
  std::optional<decltype(work())> result;
  const double seconds = run.report_median([&] {
    result.reset();
    return run.time([&] { result.emplace(work()); });
  });
  run.report("Grows/s", 1e-9 * static_cast<double>(rows) / seconds);
  return std::move(result).value();
}

Body measure_select(std::uint32_t percent) {
  return [=](Run& run) {
    const Numbers host = draw_below(run, run.scaled(column_rows), 100);
    const auto column = clrt::upload(run.queue, host);
    const auto rows = time_rows(run, host.size(), [&] {
      return clrt::select(run.queue, "x < bound", {{"x", column}, {"bound", percent}});
    });
    Numbers expected;
    for (clrt::RowId row = 0; row < host.size(); ++row) {
      if (host[row] < percent) expected.push_back(row);
    }
    verify(clrt::download(run.queue, rows) == expected, "the wrong rows were selected");
  };
}

Body measure_gather(std::size_t source_rows) {
  return [=](Run& run) {
    const Numbers host = draw_below(run, run.scaled(source_rows), UINT32_MAX);
    Numbers expected = draw_below(run, run.scaled(column_rows), host.size());
    const auto source = clrt::upload(run.queue, host);
    const auto rows = clrt::upload(run.queue, expected);
    const auto result =
        time_rows(run, rows.size(), [&] { return clrt::gather(run.queue, source, rows); });
    for (std::uint32_t& row : expected) row = host[row];
    verify(clrt::download(run.queue, result) == expected, "the wrong elements were gathered");
  };
}

/// The strings have 0 to 32 bytes.
void measure_gather_strings(Run& run) {
  std::vector offsets{0};
  for (const std::uint32_t length : draw_below(run, run.scaled(mebi), 33)) {
    offsets.push_back(offsets.back() + static_cast<int>(length));
  }
  const Numbers letters = draw_below(run, offsets.back(), 128);
  const std::vector<char> bytes(letters.begin(), letters.end());
  const Numbers host_rows = draw_below(run, run.scaled(16 * mebi), offsets.size() - 1);
  const clrt::Column source{clrt::upload(run.queue, offsets), clrt::upload(run.queue, bytes)};
  const auto rows = clrt::upload(run.queue, host_rows);
  const clrt::Column result =
      time_rows(run, rows.size(), [&] { return clrt::gather(run.queue, source, rows); });

  std::vector expected_offsets{0};
  std::vector<char> expected;
  for (const clrt::RowId row : host_rows) {
    expected.insert(expected.end(), bytes.begin() + offsets[row], bytes.begin() + offsets[row + 1]);
    expected_offsets.push_back(static_cast<int>(expected.size()));
  }
  verify(clrt::download(run.queue, result.offsets()) == expected_offsets &&
             clrt::download(run.queue, result.bytes()) == expected,
         "the wrong strings were gathered");
}

/// Times grouping and one sum together; `sum_ms` is what each further aggregate costs.
Body measure_group_by(std::size_t key_range) {
  return [=](Run& run) {
    const std::size_t size = run.scaled(column_rows);
    const std::size_t range = key_range < mebi ? key_range : run.scaled(key_range);
    const Numbers host_keys = draw_below(run, size, range);
    const Numbers host_values = draw_below(run, size, UINT32_MAX);
    const auto keys = clrt::upload(run.queue, host_keys);
    const auto values = clrt::upload(run.queue, host_values);
    const auto timed = time_rows(run, size, [&] {
      const clrt::GroupBy groups{run.queue, keys};
      return std::pair{groups, groups.sum(run.queue, values)};
    });
    const clrt::GroupBy& groups = timed.first;
    run.report("sum_ms",
               1e3 * median_of([&] { return run.time([&] { groups.sum(run.queue, values); }); }));

    std::vector<std::uint64_t> owed(range);
    for (std::size_t row = 0; row < size; ++row) owed[host_keys[row]] += host_values[row];
    const Numbers first_rows = clrt::download(run.queue, groups.first_rows(run.queue));
    const clrt::Column& result = timed.second;
    const auto sums = clrt::download(run.queue, result.values<std::uint64_t>());
    bool right = sums.size() == first_rows.size();
    for (std::size_t i = 0; right && i < sums.size(); ++i) {
      right = std::exchange(owed[host_keys.at(first_rows[i])], 0) == sums[i];
    }
    verify(right, "a group has the wrong sum");
    verify(std::ranges::max(owed) == 0, "a group is missing");
  };
}

/// The tables have the sizes of TPC-H's scale factor 10.
void measure_shipping_priority(Run& run) {
  const auto host = shipping::generate(static_cast<int>(run.scaled(15'000'000)), run.seed());
  const shipping::DeviceTables tables = shipping::to_device(run.queue, host);
  const shipping::Query query{run.context};
  clrt::Counters used;
  const shipping::Result result = time_rows(run, host.item_order.size(), [&] {
    const clrt::Counters before = run.context.counters();
    shipping::Result trial = query(run.queue, tables);
    used = run.context.counters() - before;
    return trial;
  });
  verify(shipping::agrees(run.queue, result, shipping::answer_on_host(host)),
         "the host has another answer");
  run.report("host_bytes", static_cast<double>(used.upload_bytes + used.download_bytes));
}

}  // namespace

void add_query_benchmarks(const Add& add) {
  constexpr auto unit = benchmark::kMillisecond;
  add("select/1_percent", unit, measure_select(1));
  add("select/50_percent", unit, measure_select(50));
  add("gather/from_1Mi", unit, measure_gather(mebi));
  add("gather/from_64Mi", unit, measure_gather(64 * mebi));
  add("gather/strings", unit, measure_gather_strings);
  add("group_by/4_keys", unit, measure_group_by(4));
  add("group_by/1000_keys", unit, measure_group_by(1000));
  add("group_by/16Mi_keys", unit, measure_group_by(16 * mebi));
  add("query/shipping_priority", unit, measure_shipping_priority);
}

}  // namespace bench
