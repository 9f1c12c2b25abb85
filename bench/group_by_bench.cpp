// Sums of 32-bit values by a 32-bit key, through a query and through the GroupBy class. The result
// stays on the device.
#include <algorithm>
#include <utility>

#include "host_data.hpp"
#include "query_timing.hpp"

namespace bench {
namespace {

struct KeyedValues {
  KeyedValues(Run& run, std::size_t key_range)
      : range(key_range < mebi ? key_range : run.scaled(key_range)),
        keys(draw_below(run, run.scaled(64 * mebi), range)),
        values(draw_below(run, keys.size(), UINT32_MAX)) {}

  void check(const Numbers& group_keys, const std::vector<std::uint64_t>& sums) const {
    std::vector<std::uint64_t> owed(range);
    std::vector<bool> is_due(range);
    for (std::size_t row = 0; row < keys.size(); ++row) {
      owed[keys[row]] += values[row];
      is_due[keys[row]] = true;
    }
    bool right = sums.size() == group_keys.size();
    for (std::size_t i = 0; right && i < sums.size(); ++i) {
      right = is_due.at(group_keys[i]) && owed[group_keys[i]] == sums[i];
      is_due[group_keys[i]] = false;
    }
    verify(right, "a group has the wrong key or sum");
    verify(std::find(is_due.begin(), is_due.end(), true) == is_due.end(), "a group is missing");
  }

  std::size_t range;
  Numbers keys;
  Numbers values;
};

Body measure_query(std::size_t key_range) {
  return [=](Run& run) {
    using namespace clrt::query;
    const KeyedValues host{run, key_range};
    const Table table{{"key", clrt::upload(run.queue, host.keys)},
                      {"value", clrt::upload(run.queue, host.values)}};
    const Query sums = from(table).group_by({"key"}, {sum(col("value")).as("sum")});
    const Table result = time_query(run, sums, Timing::on_device);
    host.check(result["key"].values<std::uint32_t>(), result["sum"].values<std::uint64_t>());
  };
}

/// Times grouping and one sum together; `sum_ms` is what each further aggregate costs.
Body measure_class(std::size_t key_range) {
  return [=](Run& run) {
    const KeyedValues host{run, key_range};
    const auto keys = clrt::upload(run.queue, host.keys);
    const auto values = clrt::upload(run.queue, host.values);
    const auto timed = run.time_rows(keys.size(), [&] {
      const clrt::GroupBy groups{run.queue, keys};
      return std::pair{groups, groups.sum(run.queue, values)};
    });
    const clrt::GroupBy& groups = timed.first;
    const clrt::Column& sums = timed.second;
    run.report("sum_ms",
               1e3 * median_of([&] { return run.time([&] { groups.sum(run.queue, values); }); }));

    Numbers group_keys = clrt::download(run.queue, groups.first_rows(run.queue));
    for (std::uint32_t& row : group_keys) row = host.keys.at(row);
    host.check(group_keys, clrt::download(run.queue, sums.values<std::uint64_t>()));
  };
}

}  // namespace

void add_group_by_benchmarks(const Add& add) {
  for (const auto& [family, measure] :
       {std::pair{std::string{"group_by/"}, &measure_query}, {"group_by_class/", &measure_class}}) {
    add(family + "4_keys", benchmark::kMillisecond, measure(4));
    add(family + "1000_keys", benchmark::kMillisecond, measure(1000));
    add(family + "1Mi_keys", benchmark::kMillisecond, measure(mebi));
    add(family + "16Mi_keys", benchmark::kMillisecond, measure(16 * mebi));
  }
}

}  // namespace bench
