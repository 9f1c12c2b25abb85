#include "query_timing.hpp"

#include <optional>

namespace bench {

clrt::query::Table time_query(Run& run, const clrt::query::Query& query, Timing timing) {
  run.queue.finish();
  run.context.trim();
  const std::size_t input_bytes = run.context.memory().used_bytes;

  std::optional<clrt::query::Table> result;
  clrt::Counters used;
  const auto trial = [&] {
    result.reset();
    return run.time([&] {
      const clrt::Counters before = run.context.counters();
      result = query.run(run.queue);
      if (timing != Timing::on_device) result = result->to_host(run.queue);
      used = run.context.counters() - before;
    });
  };
  if (timing == Timing::first_run) {
    run.report_once(trial());
    run.report("compiles", static_cast<double>(used.compiles));
  } else {
    run.report_median(trial);
  }
  run.report("waits", static_cast<double>(used.host_waits));
  run.report("launches", static_cast<double>(used.launches));
  run.report("extra_MiB",
             static_cast<double>(run.context.memory().peak_bytes - input_bytes) / mebi);
  return std::move(result).value();
}

}  // namespace bench
