// The clock covers the table's set-up from warm memory, the build, the probe, writing both columns
// of row ids, and reading their number.
#include "harness.hpp"
#include "join_data.hpp"
#include "textbook_join.hpp"

namespace bench {
namespace {

/// `prepare(data)` is off the clock, and returns the join to time.
template <class Key, class Prepare>
void measure_join(Run& run, const Workload& workload, clrt::JoinKind kind, const Prepare& prepare) {
  JoinData<Key> data{run, workload};
  clrt::Counters last_run;
  const double seconds = run.report_median([&] {
    data.draw();
    const auto join = prepare(data);
    clrt::Matches matches;
    const clrt::Counters before = run.context.counters();
    const double elapsed = run.time([&] { matches = join(); });
    last_run = run.context.counters() - before;
    data.check(matches, kind);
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

/// `keys_of(view)` gives a column of numbers the form in which it is joined.
template <class Key, class KeysOf>
void measure_library(Run& run, const Workload& workload, const clrt::JoinOptions& options,
                     const KeysOf& keys_of) {
  measure_join<Key>(run, workload, options.kind, [&](const JoinData<Key>& data) {
    return [&, build = clrt::Keys(keys_of(data.build)), probe = clrt::Keys(keys_of(data.probe))] {
      return clrt::join(run.queue, probe, build, options);
    };
  });
}

template <class Key = std::uint32_t>
Body library_join(const Workload& workload, clrt::JoinOptions options = {}) {
  return
      [=](Run& run) { measure_library<Key>(run, workload.scaled(run), options, std::identity{}); };
}

/// A LookupTable and one probe of it.
Body table_join(const Workload& workload) {
  return [=](Run& run) {
    measure_join<std::uint32_t>(run, workload.scaled(run), {}, [&](const auto& data) {
      return [&] { return clrt::LookupTable{run.queue, data.build}.probe(run.queue, data.probe); };
    });
  };
}

Body textbook_join(const Workload& workload) {
  return [=](Run& run) {
    const TextbookJoin<std::uint32_t> join{run.context, workload.rows_per_key == 1};
    measure_join<std::uint32_t>(run, workload.scaled(run), {}, [&](const auto& data) {
      return [&] { return join(run.queue, data.build, data.probe, data.pairs()); };
    });
  };
}

constexpr const char* split_source = R"(
kernel void split(global const ulong* keys, ulong size, global uint* lows, global uint* highs) {
  const ulong row = get_global_id(0);
  if (row >= size) return;
  lows[row] = (uint)keys[row];
  highs[row] = keys[row] >> 32;
}
)";

using WideKeys = clrt::View<const std::uint64_t>;

Body two_column_join(Pattern pattern) {
  return [=](Run& run) {
    Workload workload = sparse_keys.scaled(run);
    workload.pattern = pattern;
    const clrt::Kernel split = clrt::Program{run.context, split_source}.kernel("split");
    measure_library<std::uint64_t>(run, workload, {}, [&](const WideKeys& keys) {
      const clrt::Buffer<std::uint32_t> lows{run.queue, keys.size()};
      const clrt::Buffer<std::uint32_t> highs{run.queue, keys.size()};
      split(run.queue, clrt::Range{keys.size()}.in_groups_of(256), keys, keys.size(), lows, highs);
      return clrt::Keys{lows, highs};
    });
  };
}

/// The probe rows that would match nothing become nulls, over a key that would.
void mostly_null_join(Run& run) {
  const Workload workload = Workload{"nulls", 64 * mebi, 1, 256 * mebi, 16}.scaled(run);
  measure_join<std::uint32_t>(run, workload, {}, [&](JoinData<std::uint32_t>& data) {
    return [&, probe = clrt::Column{data.probe, data.make_misses_null()}] {
      return clrt::join(run.queue, probe, data.build);
    };
  });
}

void string_join(Run& run) {
  measure_library<std::uint64_t>(run, string_keys.scaled(run), {},
                                 [&](const WideKeys& keys) { return spelled(run, keys); });
}

/// One join would be timed with the host's caches cold, so this times many in a row.
void small_join(Run& run) {
  constexpr int joins = 200;
  JoinData<std::uint32_t> data{run, {"small", 1000, 1, 1000, 1}};
  run.report_median([&] {
    data.draw();
    clrt::Matches matches;
    const double seconds = run.time([&] {
      for (int i = 0; i < joins; ++i) {
        matches = clrt::join(run.queue, data.probe, data.build);
      }
    });
    data.check(matches);
    return seconds / joins;
  });
}

/// The probe alone, of one batch, into buffers that exist.
Body batch_probe(Workload workload, std::size_t batch) {
  workload.probe_rows = batch;
  return [=](Run& run) {
    JoinData<std::uint32_t> data{run, workload.scaled(run)};
    clrt::Matches matches{{run.queue, data.probe.size()}, {run.queue, data.probe.size()}};
    const clrt::Buffer<std::uint64_t> count{run.queue, 1};
    const clrt::Buffer<std::uint32_t> overflow{run.queue, 1};
    const double seconds = run.report_median([&] {
      data.draw();
      const clrt::LookupTable table{run.queue, data.build};
      const double elapsed = run.time([&] {
        table.probe_into(run.queue, data.probe,
                         {matches.probe_rows, matches.build_rows, count, overflow});
      });
      verify(clrt::download(run.queue, count).front() == matches.size(), "the count is wrong");
      data.check(matches);
      return elapsed;
    });
    run.report("Grows/s", static_cast<double>(data.probe.size()) / seconds / 1e9);
  };
}

}  // namespace

void add_join_benchmarks(const Add& add) {
  using namespace std::string_literals;
  constexpr auto unit = benchmark::kMillisecond;
  for (const Workload& workload : headline_workloads) {
    add("join/"s + workload.name, unit, library_join(workload));
    add("table/"s + workload.name, unit, table_join(workload));
    add("textbook/"s + workload.name, unit, textbook_join(workload));
  }
  add("join/small", benchmark::kMicrosecond, small_join);
  for (const Workload& workload : skewed_workloads) {
    add("skew/"s + workload.name, unit, library_join(workload));
  }

  Workload half_match = sparse_keys;
  half_match.probes_per_match = 2;
  for (const auto& [name, kind] : {std::pair{"left", clrt::JoinKind::left},
                                   {"semi", clrt::JoinKind::semi},
                                   {"anti", clrt::JoinKind::anti}}) {
    add("kind/"s + name, unit, library_join(sparse_keys, {kind}));
    add("kind/"s + name + "_half_match", unit, library_join(half_match, {kind}));
  }
  add("kind/ordered_sparse", unit, library_join(sparse_keys, {.ordered = true}));
  add("kind/ordered_star", unit, library_join(star_keys, {.ordered = true}));

  add("key/64_bit", unit, library_join<std::uint64_t>(sparse_keys));
  add("key/two_columns", unit, two_column_join(Pattern::scattered));
  add("key/strings", unit, string_join);
  for (const auto& [name, pattern] : {std::pair{"strided", Pattern::strided},
                                      {"high_bits", Pattern::high_bits},
                                      {"equal_columns", Pattern::equal_halves},
                                      {"swapped_columns", Pattern::swapped_halves}}) {
    add("pattern/"s + name, unit, two_column_join(pattern));
  }
  add("pattern/mostly_null", unit, mostly_null_join);

  for (const Workload& workload : {star_keys, sparse_keys}) {
    for (const std::size_t batch : {mebi / 16, mebi, 16 * mebi}) {
      add("batch/"s + workload.name + '/' + std::to_string(batch), benchmark::kMicrosecond,
          batch_probe(workload, batch));
    }
  }
  add_join_columns_benchmarks(add);
  add_first_join_benchmarks(add);
  add_sweep_benchmarks(add);
}

}  // namespace bench
