// The clock covers the table's set-up from warm memory, the build, the probe, writing both columns
// of row ids, and reading their number.
#include <array>

#include "harness.hpp"
#include "join_data.hpp"
#include "textbook_join.hpp"

namespace bench {
namespace {

constexpr Workload sparse{"sparse", 64 * mebi, 1, 256 * mebi, 1, false};
constexpr Workload star{"star", 1 * mebi, 1, 256 * mebi, 1, false};
constexpr std::array workloads{sparse, Workload{"dense", 64 * mebi, 1, 256 * mebi, 1, true}, star,
                               Workload{"selective", 16 * mebi, 1, 256 * mebi, 16, false},
                               Workload{"many", 8 * mebi, 8, 32 * mebi, 1, false}};

/// `join(data)` returns the matches.
template <class Key, class Join>
void measure(Run& run, Workload workload, const Join& join) {
  workload.distinct_keys = run.scaled(workload.distinct_keys);
  workload.probe_rows = run.scaled(workload.probe_rows);
  JoinData<Key> data{run, workload};
  clrt::Counters last_run;
  const double seconds = run.report_median([&] {
    data.draw();
    clrt::Matches matches;
    const clrt::Counters before = run.context.counters();
    const double elapsed = run.time([&] { matches = join(data); });
    last_run = run.context.counters() - before;
    data.check(matches);
    return elapsed;
  });

  const std::size_t rows = data.build.size() + data.probe.size();
  const std::size_t bytes = rows * sizeof(Key) + data.pairs() * 2 * sizeof(clrt::RowId);
  run.report("Grows/s", static_cast<double>(rows) / seconds / 1e9);
  run.report("peak/data",
             static_cast<double>(run.context.memory().peak_bytes) / static_cast<double>(bytes));
  run.report("allocations", static_cast<double>(last_run.allocations));
  run.report("compiles", static_cast<double>(last_run.compiles));
}

template <class Key>
Body library_join(const Workload& workload, clrt::ProbeOptions options = {}) {
  return [=](Run& run) {
    measure<Key>(run, workload, [&](const JoinData<Key>& data) {
      return clrt::LookupTable{run.queue, data.build}.probe(run.queue, data.probe, options);
    });
  };
}

Body textbook_join(const Workload& workload) {
  return [=](Run& run) {
    const TextbookJoin join{run.context, workload.rows_per_key == 1};
    measure<std::uint32_t>(run, workload, [&](const JoinData<std::uint32_t>& data) {
      return join(run.queue, data.build, data.probe, data.pairs());
    });
  };
}

}  // namespace

void add_join_benchmarks(const Add& add) {
  constexpr auto unit = benchmark::kMillisecond;
  for (const Workload& workload : workloads) {
    add(std::string{"join/"} + workload.name, unit, library_join<std::uint32_t>(workload));
  }
  add("join/ordered_sparse", unit, library_join<std::uint32_t>(sparse, {.ordered = true}));
  add("join/ordered_star", unit, library_join<std::uint32_t>(star, {.ordered = true}));
  add("join/64_bit_sparse", unit, library_join<std::uint64_t>(sparse));
  for (const Workload& workload : workloads) {
    add(std::string{"textbook/"} + workload.name, unit, textbook_join(workload));
  }
}

}  // namespace bench
