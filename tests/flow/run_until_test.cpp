#include <malloc.h>

#include <array>
#include <optional>
#include <thread>

#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* source = R"(
#include <clrt/flow/step.cl>

// The first work-item stops the loop, so most groups of that step start after the flag is up.
kernel void count(CLRT_STEP, global uint* counts, ulong last_step) {
  CLRT_STEP_GUARD;
  if (get_global_id(0) == 0 && clrt_step == last_step) clrt_stop();
  ++counts[get_global_id(0)];
}

// A ring of cells, each group passing its own through local memory.
kernel void stencil(CLRT_STEP, global const uint* from, global uint* to, uint goal) {
  CLRT_STEP_GUARD;
  local uint cells[64];
  const size_t i = get_global_id(0), n = get_global_size(0);
  cells[get_local_id(0)] = from[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  to[i] = 3 * cells[get_local_id(0) ^ 1] + from[(i + n - 1) % n] + 1;
  if (i == 5 && to[i] == goal) clrt_stop();
}

kernel void fused_stencil(CLRT_FUSED_STEPS, global uint* cells, uint goal) {
  const size_t i = get_local_id(0), n = get_local_size(0);
  CLRT_EACH_STEP {
    global const uint* from = cells + clrt_step % 2 * n;
    global uint* to = cells + (clrt_step + 1) % 2 * n;
    to[i] = 3 * from[i ^ 1] + from[(i + n - 1) % n] + 1;
    if (i == 5 && to[i] == goal) clrt_stop();
  }
}

// A chain of dependent operations that takes any device well over a batch's time.
kernel void slow(CLRT_STEP, global uint* value, ulong last_step) {
  CLRT_STEP_GUARD;
  uint x = *value;
  for (int i = 0; i < 8000000; ++i) x = (x ^ x >> 7) * 2654435761u + 1;
  *value = x;
  if (clrt_step == last_step) clrt_stop();
}

kernel void fused_count(CLRT_FUSED_STEPS, global uint* counts) {
  CLRT_EACH_STEP { atomic_add(counts, (uint)get_num_groups(0) * (uint)get_num_groups(1)); }
}

kernel void unguarded(global uint* counts) { ++counts[0]; }
)";

constexpr std::uint64_t never = UINT64_MAX;

std::vector<unsigned> after_steps(std::vector<unsigned> cells, std::uint64_t steps) {
  const std::size_t n = cells.size();
  for (std::vector<unsigned> next(n); steps-- > 0; cells.swap(next)) {
    for (std::size_t i = 0; i < n; ++i) next[i] = 3 * cells[i ^ 1U] + cells[(i + n - 1) % n] + 1;
  }
  return cells;
}

class RunUntilTest : public DeviceTest {
 protected:
  LoopResult count_until(std::uint64_t last_step, std::uint64_t limit,
                         const LoopOptions& options = {}) {
    return run_until(
        queue, limit, [&](Step step) { count(queue, 1, step, counts, last_step); }, options);
  }
  unsigned counted() { return download(queue, counts).front(); }

  std::vector<unsigned> random_cells(std::size_t size) {
    std::vector<unsigned> cells(size);
    for (unsigned& cell : cells) cell = static_cast<unsigned>(random());
    return cells;
  }

  Program program{context, source};
  Kernel count = program.kernel("count");
  Buffer<unsigned> counts = upload(queue, std::vector{0U});
};

TEST_F(RunUntilTest, TheStoppingStepRunsInEveryGroupAndKernel) {
  const auto wide = upload(queue, std::vector(1U << 20U, 0U));
  const LoopResult result = run_until(queue, 1000, [&](Step step) {
    count(queue, wide.size(), step, wide, 9);
    count(queue, wide.size(), step, wide, never);
  });
  EXPECT_TRUE(result.stopped());
  EXPECT_EQ(result.steps, 10U);
  EXPECT_TRUE(download(queue, wide) == std::vector(wide.size(), 20U));
}

// NVIDIA's way, which works on any device whose buffers stay in place.
TEST_F(RunUntilTest, EveryKernelStopsWhereTheFlagComesAsAnAddress) {
  detail::profile_of(context).fixed_addresses = true;
  count = Program{context, source}.kernel("count");
  EXPECT_EQ(count_until(20, 100).steps, 21U);
  const Counters before = context.counters();
  EXPECT_EQ(count_until(3, 100).steps, 4U);
  const Counters used = context.counters() - before;
  EXPECT_EQ(used.download_bytes, 4 * used.downloads);  // the address is not asked for again
  context.trim();
  EXPECT_EQ(count_until(4, 100).steps, 5U);
  EXPECT_EQ(counted(), 30U);
}

TEST_F(RunUntilTest, APingPongStencilStopsOnOddAndEvenSteps) {
  const Kernel stencil = program.kernel("stencil");
  for (const std::uint64_t steps : {1, 2, 3, 4, 17, 18, 19, 20, 21, 22}) {
    const auto start = random_cells(512);
    const auto expected = after_steps(start, steps);
    const std::array cells{upload(queue, start), upload(queue, start)};
    const LoopResult result = run_until(queue, 5000, [&](Step step) {
      stencil(queue, Range{512}.in_groups_of(64), step, cells[step.index() % 2],
              cells[(step.index() + 1) % 2], expected[5]);
    });
    ASSERT_EQ(result.steps, steps);
    EXPECT_EQ(download(queue, cells[steps % 2]), expected);
    EXPECT_EQ(download(queue, cells[(steps + 1) % 2]), after_steps(start, steps - 1));
  }
}

TEST_F(RunUntilTest, FusedStepsEqualSeparateOnes) {
  const Kernel stencil = program.kernel("fused_stencil");
  for (const std::uint64_t steps : {1, 2, 3, 4, 17, 18, 19, 20}) {
    const auto start = random_cells(128);
    const auto expected = after_steps(start, steps);
    const Buffer<unsigned> cells{queue, 256};
    for (const std::uint64_t limit : {steps + 1000, steps}) {
      upload(queue, start, cells.slice(0, 128));
      const unsigned goal = limit == steps ? expected[5] + 1 : expected[5];
      const LoopResult result =
          run_fused(queue, limit, [&](Step run) { stencil(queue, 128, run, cells, goal); });
      EXPECT_EQ(result.end, limit == steps ? LoopEnd::step_limit : LoopEnd::stopped);
      ASSERT_EQ(result.steps, steps);
      EXPECT_EQ(download(queue, cells.slice(steps % 2 * 128, 128)), expected);
    }
  }
}

TEST_F(RunUntilTest, FusedStepsAreOneLaunchOfOneGroup) {
  const Kernel fused = program.kernel("fused_count");
  run_fused(queue, 10, [&](Step steps) { fused(queue, {6, 3}, steps, counts); });
  EXPECT_EQ(counted(), 10U * 6 * 3);

  const auto refusal = [&](const std::function<void(Step)>& body) {
    return error_of<InvalidArgument>([&] { run_fused(queue, 10, body); });
  };
  const auto in_range = [&](Range range) {
    return refusal([&](Step steps) { fused(queue, range, steps, counts); });
  };
  EXPECT_THAT(in_range(Range{8}.in_groups_of(4)), mentions("one work-group", "8 work-items"));
  EXPECT_THAT(in_range(1U << 20U), mentions("group", "too large"));
  EXPECT_THAT(in_range(0), mentions("launched no kernel"));
  EXPECT_THAT(refusal([&](Step steps) { count(queue, 1, steps, counts, 0); }),
              mentions("CLRT_STEP", "run_fused"));
  StepLog<int> log{queue, [](std::uint64_t, int) {}};
  Snapshots<unsigned> snapshots{queue, 1, 100, [](std::uint64_t, const unsigned*) {}};
  EXPECT_THAT(refusal([&](Step steps) { log.record(steps); }), mentions("needs run_until"));
  EXPECT_THAT(refusal([&](Step steps) { snapshots.take(steps, counts); }),
              mentions("needs run_until"));
  EXPECT_EQ(counted(), 10U * 6 * 3);
  EXPECT_THAT(refusal([&](Step steps) {
                fused(queue, {6, 3}, steps, counts);
                fused(queue, {6, 3}, steps, counts);
              }),
              mentions("second launch"));
  EXPECT_THAT(
      refusal([&](Step steps) { EXPECT_THROW(fused(queue, 1 << 20, steps, counts), Error); }),
      mentions("launched no kernel"));
}

TEST_F(RunUntilTest, StopsExactlyAtAnyStep) {
  for (int round = 0; round < 30; ++round) {
    const std::uint64_t last_step = random() % 3000 >> random() % 8;
    const std::uint64_t limit = round % 3 == 0 ? last_step + random() % 2 : never;
    fill(queue, counts, 0);
    const LoopResult result =
        count_until(last_step, limit, {.wait = round % 2 == 0 ? Wait::driver : Wait::sleep});
    EXPECT_EQ(result.end, limit > last_step ? LoopEnd::stopped : LoopEnd::step_limit);
    EXPECT_EQ(result.steps, std::min(last_step + 1, limit));
    EXPECT_EQ(counted(), result.steps);
  }
}

TEST_F(RunUntilTest, SlowKernelsOvershootLittle) {
  const Kernel slow = program.kernel("slow");
  std::uint64_t calls = 0;
  const LoopResult result = run_until(queue, never, [&](Step step) {
    slow(queue, 1, step, counts, 12);
    ++calls;
  });
  EXPECT_EQ(result.steps, 13U);
  // On a busy machine, Intel's runtime has let a batch double.
  EXPECT_LE(calls, context.device().platform.starts_with("Intel") ? 18U : 14U);
}

TEST_F(RunUntilTest, EndsOnATimeoutOrFromAnotherThread) {
  const LoopResult timed = count_until(never, never, {.timeout = 20ms});
  EXPECT_EQ(timed.end, LoopEnd::timeout);
  EXPECT_EQ(counted(), timed.steps);

  std::atomic<bool> cancel = false;
  const std::jthread canceller{[&] {
    std::this_thread::sleep_for(20ms);
    cancel = true;
  }};
  const LoopResult cancelled = count_until(never, never, {.cancel = &cancel});
  EXPECT_EQ(cancelled.end, LoopEnd::cancelled);
  EXPECT_EQ(counted(), timed.steps + cancelled.steps);
}

TEST_F(RunUntilTest, ProgressRisesToTheLastStep) {
  std::vector<std::uint64_t> reports;
  count_until(499, never, {.progress = [&](std::uint64_t steps) { reports.push_back(steps); }});
  EXPECT_GT(reports.size(), 5U);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_EQ(reports.back(), 500U);
}

TEST_F(RunUntilTest, AFailureComesOutAndTheQueueStillWorks) {
  const auto fail_in_step = [&](std::uint64_t failing, std::uint64_t last_step) {
    fill(queue, counts, 0);
    return run_until(queue, never, [&](Step step) {
      count(queue, Range{1}.in_groups_of(step.index() == failing ? 1U << 20U : 1), step, counts,
            last_step);
    });
  };
  EXPECT_THROW(fail_in_step(100, never), InvalidArgument);
  EXPECT_EQ(counted(), 100U);
  EXPECT_EQ(fail_in_step(100, 99).steps, 100U);  // a blocking loop never reaches that step
  EXPECT_THROW(
      count_until(never, never, {.progress = [](std::uint64_t) { throw std::domain_error{""}; }}),
      std::domain_error);
  EXPECT_TRUE(count_until(0, 1).stopped());
}

TEST_F(RunUntilTest, AStepRefusesWhatCouldNotBeCancelled) {
  Queue other{context};
  const auto pair = upload(queue, counting<unsigned>(2));
  const auto refusal = [&](const std::function<void(Step)>& body) {
    return error_of<InvalidArgument>([&] { run_until(queue, 10, body); });
  };
  EXPECT_THAT(refusal([&](Step) { program.kernel("unguarded")(queue, 1, counts); }),
              mentions("unguarded", "CLRT_STEP"));
  EXPECT_THAT(refusal([&](Step) { duplicate(queue, counts); }), mentions("copy", "stopped"));
  EXPECT_THAT(refusal([&](Step) { shift(other, pair, 1); }), mentions("stopped"));
  EXPECT_THAT(refusal([&](Step) { rotate(queue, pair, 1); }), mentions("stopped"));
  EXPECT_THAT(refusal([&](Step) { counted(); }), mentions("download", "StepLog"));
  EXPECT_THAT(refusal([&](Step) { count_until(1, 1); }), mentions("run a loop", "inside"));
  EXPECT_THAT(refusal([&](Step step) { count(other, 1, step, counts, 0); }), mentions("own queue"));
  EXPECT_THAT(
      refusal([&](Step step) { program.kernel("fused_stencil")(queue, 1, step, counts, 0); }),
      mentions("CLRT_FUSED_STEPS", "run_until"));
  EXPECT_EQ(counted(), 0U);
  EXPECT_EQ(download(queue, pair), counting<unsigned>(2));

  std::optional<Step> kept;
  run_until(queue, 1, [&](Step step) { kept = step; });
  EXPECT_THROW(count(queue, 1, *kept, counts, 0), InvalidArgument);
}

TEST_F(RunUntilTest, AKernelWithoutItsGuardIsRefused) {
  const auto build = [&](const std::string& text) {
    Program{context, "#include <clrt/flow/step.cl>\n" + text};
  };
  const std::string guarded = "kernel void g(CLRT_STEP) { /* } */ CLRT_STEP_GUARD; }\n";
  EXPECT_NO_THROW(
      build("#define ARGS \\\n CLRT_STEP, int x\nvoid h() {}  // CLRT_STEP {}\n" + guarded));
  EXPECT_NO_THROW(build("#define ARGS \\\r\n CLRT_STEP, int x\r\nvoid h() {}\r\n" + guarded));
  EXPECT_NO_THROW(build("kernel void g(CLRT_STEP);\nvoid h() {}\n" + guarded));
  for (const std::string body : {"// CLRT_STEP_GUARD\n", "// \\\r\nCLRT_STEP_GUARD;\n",
                                 "++*x; CLRT_STEP_GUARD;", "if (*x) { CLRT_STEP_GUARD; }"}) {
    EXPECT_THAT(error_of<InvalidArgument>(
                    [&] { build("kernel void f(global int* x, CLRT_STEP) {" + body + "}"); }),
                mentions("f takes CLRT_STEP but does not begin with CLRT_STEP_GUARD"));
  }
  EXPECT_THAT(
      error_of<InvalidArgument>([&] { build("kernel void f(CLRT_FUSED_STEPS) {}" + guarded); }),
      mentions("has no CLRT_EACH_STEP"));
}

TEST_F(RunUntilTest, AMillionStepsTakeFlatMemoryAndFewRoundTrips) {
  count_until(never, 10'000);
  const Counters before = context.counters();
  const std::size_t heap = mallinfo2().uordblks;
  std::size_t most = heap;
  std::uint64_t reports = 0;
  count_until(never, 1'000'000, {.progress = [&](std::uint64_t) {
                if (++reports % 256 == 0) most = std::max(most, mallinfo2().uordblks);
              }});
  const Counters used = context.counters() - before;
  EXPECT_EQ(counted(), 1'010'000U);
  EXPECT_LT(std::max(most, mallinfo2().uordblks), heap + (8U << 20U));
  EXPECT_EQ(used.allocations + used.uploads, 0U);
  EXPECT_EQ(used.download_bytes, 4 * used.downloads);
  EXPECT_LT(used.downloads, 250'000U);
}

}  // namespace
}  // namespace clrt::test
