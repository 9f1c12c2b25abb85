// Listing the rows for which a condition holds.
#include "host_data.hpp"

namespace bench {
namespace {

Body measure_select(std::uint32_t percent) {
  return [=](Run& run) {
    const Numbers host = draw_below(run, run.scaled(64 * mebi), 100);
    const auto column = clrt::upload(run.queue, host);
    const auto rows = run.time_rows(host.size(), [&] {
      return clrt::select(run.queue, "x < bound", {{"x", column}, {"bound", percent}});
    });
    Numbers expected;
    for (clrt::RowId row = 0; row < host.size(); ++row) {
      if (host[row] < percent) expected.push_back(row);
    }
    verify(clrt::download(run.queue, rows) == expected, "the wrong rows were selected");
  };
}

}  // namespace

void add_select_benchmarks(const Add& add) {
  add("select/1_percent", benchmark::kMillisecond, measure_select(1));
  add("select/50_percent", benchmark::kMillisecond, measure_select(50));
}

}  // namespace bench
