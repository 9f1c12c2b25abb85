#include <set>

#include "flow/grid_body.hpp"
#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

constexpr const char* grid_source = R"(
#if !CLRT_PTX
#define CLRT_LOOKS_FOR_MEMBERS (1u << 23)  // so that teams form on a busy machine too
#endif
#include <clrt/flow/grid.cl>

uint running_group(void) { return get_group_id(0); }

// A ring of cells. Each reads one of its own group through local memory, and one far away.
kernel void mix_cells(CLRT_GRID_STEPS, global uint* cells, ulong last_step, global uint* players,
                      global uint* record, ulong record_offset) {
  local uint own[16];
  const size_t n = get_global_size(0);
  CLRT_EACH_GRID_STEP {
    global const uint* from = cells + clrt_step % 2 * n;
    global uint* to = cells + (clrt_step + 1) % 2 * n;
    own[get_local_id(0)] = from[clrt_item];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[clrt_item] = 3 * own[get_local_id(0) ^ 1] + from[(7 * clrt_item + 5) % n] + 1;
    if (clrt_item == n - 1) record[record_offset + clrt_slot] = to[clrt_item];
    if (clrt_item == clrt_step % n && clrt_step == last_step) clrt_stop();
    if (get_local_id(0) == 0) players[clrt_group] = running_group();
  }
}

// Each cell takes the larger of itself and its left neighbour.
bool spread(global uint* cells, ulong step, size_t i) {
  const size_t n = get_global_size(0);
  global const uint* from = cells + step % 2 * n;
  return (cells[(step + 1) % 2 * n + i] = max(from[i], from[i - (i != 0)])) != from[i];
}

kernel void spread_single(CLRT_STEP, global uint* cells, ulong last_step) {
  CLRT_STEP_GUARD;
  if (clrt_step == last_step && get_global_id(0) == 0) clrt_stop();
  if (spread(cells, clrt_step, get_global_id(0))) clrt_changed();
}

kernel void spread_fused(CLRT_FUSED_STEPS, global uint* cells, ulong last_step) {
  CLRT_EACH_STEP {
    if (clrt_step == last_step && get_global_id(0) == 0) clrt_stop();
    if (spread(cells, clrt_step, get_global_id(0))) clrt_changed();
  }
}

kernel void spread_grid(CLRT_GRID_STEPS, global uint* cells, ulong last_step) {
  CLRT_EACH_GRID_STEP {
    if (clrt_step == last_step && clrt_item == 0) clrt_stop();
    if (spread(cells, clrt_step, clrt_item)) clrt_changed();
  }
}
)";

constexpr std::uint64_t no_step = UINT64_MAX;
using Cells = std::vector<unsigned>;

class RunGridTest : public DeviceTest {
 protected:
  /// On a CPU the team is then two threads, which five groups are enough to occupy.
  RunGridTest() {
    std::size_t& units = detail::profile_of(context).compute_units;
    units = std::min<std::size_t>(units, 2);
  }

  /// Checks the cells, the log and the snapshots against the host's. Returns the launches made.
  std::uint64_t check_mixing(std::size_t groups, std::uint64_t steps, Launches launches) {
    const std::size_t n = 16 * groups;
    Cells expected(n);
    for (unsigned& cell : expected) cell = static_cast<unsigned>(random());
    const Buffer<unsigned> cells{queue, 2 * n};
    upload(queue, expected, cells.slice(0, n));
    players = Buffer<unsigned>{queue, groups};

    Cells logged;
    std::vector<Cells> taken;
    constexpr std::uint64_t period = 150;  // even, so the first half has the latest cells
    StepLog<unsigned> log{queue, [&](std::uint64_t, unsigned value) { logged.push_back(value); }};
    Snapshots<unsigned> snapshots{queue, n, period, [&](std::uint64_t, const unsigned* all) {
                                    taken.emplace_back(all, all + n);
                                  }};
    const bool stops = random() % 3 != 0;
    const Counters before = context.counters();
    const auto body = [&](Step step) {
      snapshots.take(step, cells.slice(0, n));
      mix(queue, Range{n}.in_groups_of(16), step, cells, stops ? steps - 1 : no_step, players,
          log.record(step));
    };
    const LoopResult result =
        run_grid(queue, stops ? steps + 5000 : steps, body, {.launches = launches});
    const std::uint64_t made = (context.counters() - before).launches;

    Cells expected_log;
    std::vector<Cells> expected_snapshots;
    for (Cells next(n); expected_log.size() < steps;) {
      for (std::size_t i = 0; i < n; ++i)
        next[i] = 3 * expected[i ^ 1U] + expected[(7 * i + 5) % n] + 1;
      expected.swap(next);
      expected_log.push_back(expected.back());
      if (expected_log.size() % period == 0) expected_snapshots.push_back(expected);
    }
    EXPECT_EQ(result.stopped(), stops);
    EXPECT_EQ(result.steps, steps);
    EXPECT_TRUE(download(queue, cells.slice(steps % 2 * n, n)) == expected);
    EXPECT_TRUE(logged == expected_log);
    EXPECT_TRUE(taken == expected_snapshots);
    return made;
  }

  /// Spreads a 1 from cell `first` to the end of 64, in each kind of loop.
  void check_spreading(std::size_t first, std::uint64_t last_step, std::uint64_t limit,
                       bool stop_when_unchanged) {
    constexpr std::size_t n = 64;
    const std::uint64_t settled = stop_when_unchanged ? n - first : no_step;
    const std::uint64_t stop = std::min(settled, last_step == no_step ? no_step : last_step + 1);
    const std::uint64_t steps = std::min(stop, limit);
    const auto check = [&](auto loop, const Kernel& kernel, std::size_t group, Launches launches) {
      Cells host(2 * n);
      host[first] = 1;
      const auto cells = upload(queue, host);
      const auto body = [&](Step step) {
        kernel(queue, Range{n}.in_groups_of(group), step, cells, last_step);
      };
      const LoopResult result = loop(
          queue, limit, body, {.stop_when_unchanged = stop_when_unchanged, .launches = launches});
      EXPECT_EQ(result.steps, steps);
      EXPECT_EQ(result.stopped(), stop <= limit);
      for (std::size_t i = 0; i < n; ++i) host[i] = i >= first && i <= first + steps ? 1 : 0;
      host.resize(n);
      EXPECT_EQ(download(queue, cells.slice(steps % 2 * n, n)), host);
    };
    check(run_until, program.kernel("spread_single"), 4, Launches::automatic);
    check(run_fused, program.kernel("spread_fused"), n, Launches::automatic);
    check(run_grid, spread, 4, Launches::chained);
    check(run_grid, spread, 4, Launches::resident);
  }

  Program program{context, grid_source};
  Kernel mix = program.kernel("mix_cells");
  Kernel spread = program.kernel("spread_grid");
  Buffer<unsigned> players;
};

TEST_F(RunGridTest, EveryKernelGivesTheSameEitherWay) {
  detail::forced_patience(context) = 1U << 14U;
  EXPECT_GE(check_mixing(5, 20, Launches::chained), 20U);
  check_mixing(5, 20, Launches::resident);
  check_spreading(55, no_step, 100, true);
}

TEST_F(RunGridTest, ResidentGroupsShareTheWorkOfManyStepsInALaunch) {
  detail::forced_patience(context) = 1U << 20U;  // on a busy machine, waiting is what costs
  // No driver need start groups together. PoCL does, sooner or later.
  const bool can_share =
      context.device().compute_units > 1 && context.device().platform.starts_with("Portable");
  bool has_shared = false;
  for (int round = 0; round < 4 || (can_share && !has_shared && round < 200); ++round) {
    check_mixing(5 + random() % 40, 1 + random() % 400, Launches::resident);
    const Cells last_step = download(queue, players);
    const std::size_t members = std::set(last_step.begin(), last_step.end()).size();
    has_shared |= members > 1 && members < last_step.size();
  }
  const bool is_cpu = context.device().type == DeviceType::cpu;
  EXPECT_TRUE(has_shared || !can_share || !is_cpu);
  if (is_cpu) {
    EXPECT_LT(check_mixing(8, 600, Launches::resident), 600U);
  }
}

// Members then give up at every kind of moment, which must change nothing.
TEST_F(RunGridTest, ImpatientGroupsLeaveTheRestToTheLast) {
  for (const std::uint32_t patience : {0, 30, 300, 3000, 30'000}) {
    detail::forced_patience(context) = patience;
    for (int round = 0; round < 3; ++round) {
      check_mixing(5 + random() % 200, 1 + random() % 300, Launches::resident);
    }
  }
}

TEST_F(RunGridTest, EachKindOfLoopStopsWhenNothingChanges) {
  check_spreading(63, no_step, 100, true);
  check_spreading(60, no_step, 0, true);
  check_spreading(60, no_step, 4, true);
  check_spreading(60, no_step, 20, false);
  for (int round = 0; round < 6; ++round) {
    check_spreading(random() % 64, round % 3 == 0 ? random() % 40 : no_step, 1 + random() % 90,
                    true);
  }
}

TEST_F(RunGridTest, ALogMayBeTenTimesTheDevice) {
  constexpr std::size_t budget = 320 << 10;
  context = Context{{.memory_budget = budget}};
  queue = Queue{context};
  mix = Program{context, grid_source}.kernel("mix_cells");
  check_mixing(1, 10 * budget / sizeof(unsigned), Launches::resident);
}

TEST_F(RunGridTest, AnEndlessLoopEndsOnItsTimeout) {
  using namespace std::chrono_literals;
  const auto cells = upload(queue, Cells(128));
  const auto body = [&](Step step) {
    spread(queue, Range{64}.in_groups_of(4), step, cells, no_step);
  };
  EXPECT_EQ(run_grid(queue, no_step, body, {.timeout = 20ms, .launches = Launches::resident}).end,
            LoopEnd::timeout);
}

TEST_F(RunGridTest, MisuseIsRefusedEitherWay) {
  const auto cells = upload(queue, Cells(128));
  const Range range = Range{64}.in_groups_of(4);
  for (const Launches launches : {Launches::chained, Launches::resident}) {
    const auto refusal = [&](const std::function<void(Step)>& body) {
      return error_of<InvalidArgument>([&] { run_grid(queue, 10, body, {.launches = launches}); });
    };
    EXPECT_THAT(refusal([](Step) {}), mentions("launched no kernel", "CLRT_GRID_STEPS"));
    EXPECT_THAT(refusal([&](Step step) {
                  spread(queue, {8, 8}, step, cells, 0);
                }),
                mentions("one dimension"));
    EXPECT_THAT(
        refusal([&](Step step) { program.kernel("spread_single")(queue, range, step, cells, 0); }),
        mentions("CLRT_STEP", "run_grid"));
    EXPECT_THAT(refusal([&](Step step) {
                  spread(queue, range, step, cells, no_step);
                  spread(queue, range, step, cells, no_step);
                }),
                mentions("second launch", "run_grid"));
    EXPECT_THAT(refusal([&](Step step) {
                  evaluate(queue, {});
                  spread(queue, range, step, cells, no_step);
                }),
                mentions("both a kernel and calls"));
    StepLog<int> log{queue, [](std::uint64_t, int) {}};
    EXPECT_THAT(refusal([&](Step step) {
                  if (step.index() != 0) log.record(step);
                  spread(queue, range, step, cells, no_step);
                }),
                mentions("from step 0"));
  }
  const auto build = [&](const std::string& body) {
    return error_of<InvalidArgument>([&] {
      Program{context,
              "#include <clrt/flow/grid.cl>\nkernel void f(CLRT_GRID_STEPS) {" + body + "}"};
    });
  };
  EXPECT_THAT(build(""), mentions("has no CLRT_EACH_GRID_STEP"));
  EXPECT_THAT(build("int i = get_global_id(0); CLRT_EACH_GRID_STEP {}"), mentions("clrt_item"));
  EXPECT_THAT(build("CLRT_EACH_GRID_STEP { get_group_id(0); }"), mentions("clrt_group"));
}

TEST_F(RunGridTest, AListStandsForArgumentsMadeAtRunTime) {
  Cells host(128);
  host[0] = 1;
  const auto cells = upload(queue, host);
  ArgumentList list;
  list.add(cells.slice(0)).add(ArgumentList{}.add(4));  // neither temporary outlives this line
  EXPECT_EQ(list.size(), 2U);
  const Range range = Range{64}.in_groups_of(4);
  EXPECT_EQ(run_grid(queue, 10, [&](Step step) { spread(queue, range, step, list); }).steps, 5U);
  EXPECT_EQ(download(queue, cells.slice(64, 7)), (Cells{1, 1, 1, 1, 1, 1, 0}));
  EXPECT_THAT(error_of<InvalidArgument>([&] { spread(queue, range, list); }),
              mentions("got 2 arguments"));
}

using CopyInStepTest = ShapeTest;
CLRT_TEST_EACH_SHAPE(CopyInStepTest);

TEST_P(CopyInStepTest, EveryKernelCopiesUntilTheStop) {
  constexpr std::size_t size = 1100;
  const auto from = upload(queue, counting<double>(size + 50));
  const auto to = upload(queue, std::vector(size + 2, -1.0));
  const Scalar<double> steps{queue};
  run_until(queue, 50, [&](Step step) {
    copy(queue, step, from.slice(step.index(), size), to.slice(1, size));
    evaluate(queue, {set(steps, steps + 1), stop_if(steps == 4)});
  });
  std::vector expected = counting<double>(size + 2, 2);
  expected.front() = expected.back() = -1;
  EXPECT_EQ(download(queue, to), expected);
  const auto overlapping = [&](Step step) {
    copy(queue, step, to.slice(1), to.slice(0, size + 1));
  };
  EXPECT_THAT(error_of<InvalidArgument>([&] { run_until(queue, 1, overlapping); }),
              mentions("overlap"));
}

}  // namespace
}  // namespace clrt::test
