// Looks for cliffs: at each size, the layout that the library chooses against each that it could
// have, against a LookupTable and its probe, and against the textbook join. Counters are times
// relative to the library's choice.
#include <algorithm>
#include <array>
#include <span>

#include "../src/join/table/policy.hpp"
#include "harness.hpp"
#include "join_data.hpp"
#include "textbook_join.hpp"

namespace bench {
namespace {

using clrt::detail::Slicing;

struct Contender {
  const char* name;
  std::function<clrt::Matches()> join;
  std::optional<Slicing> slicing;
  std::vector<double> seconds;
};

template <class Key>
Body sweep_point(std::size_t build_rows) {
  return [=](Run& run) {
    const std::size_t probe_rows = std::min<std::size_t>(4 * build_rows, 500'000'000);
    JoinData<Key> data{run, Workload{"sweep", build_rows, 1, probe_rows, 1}.scaled(run)};
    const TextbookJoin<Key> textbook{run.context, true};
    const auto library = [&] { return clrt::join(run.queue, data.probe, data.build); };
    std::array<Contender, 7> contenders{
        {{"chosen", library},
         {"unsliced", library, Slicing::none},
         {"global_slices", library, Slicing::global},
         {"local_slices", library, Slicing::local},
         {"chained_slices", library, Slicing::chained},
         {"table",
          [&] {
            return clrt::LookupTable{run.queue, data.build}.probe(run.queue, data.probe);
          }},
         {"textbook", [&] { return textbook(run.queue, data.build, data.probe, data.pairs()); }}}};

    // The host's pace drifts by more than short joins differ, so those take several turns.
    const int turns = build_rows <= 5'000'000 && run.scaled(build_rows) == build_rows ? 5 : 1;
    for (int turn = 0; turn < turns; ++turn) {
      for (Contender& contender : contenders) {
        run.context.trim();  // the last layout's buffers would crowd the largest sizes
        clrt::detail::table_policy(run.context).forced_slicing = contender.slicing;
        contender.seconds.push_back(median_of([&] {
          data.draw();
          clrt::Matches matches;
          const double seconds = run.time([&] { matches = contender.join(); });
          data.check(matches);
          return seconds;
        }));
      }
    }

    const double chosen = median(contenders.front().seconds);
    run.report_once(chosen);
    for (const Contender& other : std::span{contenders}.subspan(1)) {
      run.report(other.name, median(other.seconds) / chosen);
    }
  };
}

}  // namespace

void add_sweep_benchmarks(const Add& add) {
  for (const std::size_t rows : {1'000, 30'000, 300'000, 1'000'000, 2'000'000, 3'000'000, 5'000'000,
                                 12'000'000, 30'000'000, 100'000'000, 200'000'000, 500'000'000}) {
    add("sweep/32/" + std::to_string(rows), benchmark::kMillisecond,
        sweep_point<std::uint32_t>(rows));
    add("sweep/64/" + std::to_string(rows), benchmark::kMillisecond,
        sweep_point<std::uint64_t>(rows));
  }
}

}  // namespace bench
