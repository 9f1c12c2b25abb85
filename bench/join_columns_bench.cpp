// Joins through `query` that give the key and two 4-byte columns of each side. The keys are drawn
// anew for each run, so the clock also covers finding their range and whether they repeat.
#include <numeric>

#include "host_data.hpp"
#include "join_data.hpp"

namespace bench {
namespace {

using namespace clrt::query;
using Unsigned = clrt::View<const std::uint32_t>;

/// What a side's second column holds, where the first holds the row's number.
constexpr std::uint32_t tag_factor = 2'654'435'761;

Table side_of(Run& run, const Unsigned& keys) {
  Numbers rows(keys.size());
  std::iota(rows.begin(), rows.end(), 0);
  const Unsigned numbers = clrt::upload(run.queue, rows);
  for (std::uint32_t& row : rows) row *= tag_factor;
  return {{"key", keys}, {"row", numbers}, {"tag", clrt::upload(run.queue, rows)}};
}

void verify_joined(Run& run, JoinData<std::uint32_t>& data, const Table& joined) {
  const auto words = [&](const char* name) { return joined[name].column().values<clrt::RowId>(); };
  const clrt::Matches pairs{clrt::duplicate(run.queue, words("row")),
                            clrt::duplicate(run.queue, words("row_right"))};
  data.check(pairs);
  const auto keys = clrt::gather(run.queue, data.probe, pairs.probe_rows);
  const auto wrong = clrt::select(run.queue, "key != wanted || a != row * f || b != other * f",
                                  {{"key", words("key")},
                                   {"wanted", keys},
                                   {"row", pairs.probe_rows},
                                   {"other", pairs.build_rows},
                                   {"a", words("tag")},
                                   {"b", words("tag_right")},
                                   {"f", tag_factor}});
  verify(wrong.empty(), "a row has another row's columns");
}

Body join_with_columns(const Workload& workload) {
  return [=](Run& run) {
    JoinData<std::uint32_t> data{run, workload.scaled(run)};
    const Query query =
        from(side_of(run, data.probe)).join(from(side_of(run, data.build)), on("key"));
    std::size_t peak_bytes = 0;
    run.report_median([&] {
      data.draw();
      std::optional<Table> joined;
      const double seconds = run.time([&] { joined = query.run(run.queue); });
      if (peak_bytes == 0) peak_bytes = run.context.memory().peak_bytes;  // before any check's
      verify_joined(run, data, *joined);
      return seconds;
    });
    const std::size_t bytes = 12 * (data.build.size() + data.probe.size()) + 20 * data.pairs();
    run.report("peak/data", static_cast<double>(peak_bytes) / static_cast<double>(bytes));
  };
}

}  // namespace

void add_join_columns_benchmarks(const Add& add) {
  const auto add_one = [&](const Workload& workload) {
    add(std::string{"join_columns/"} + workload.name, benchmark::kMillisecond,
        join_with_columns(workload));
  };
  for (const Workload& workload : headline_workloads) add_one(workload);
  add_one(skewed_workloads.front());
}

}  // namespace bench
