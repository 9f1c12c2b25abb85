// The cost of one step of a tiny kernel that walks a random chain until it meets a target.
#include <CL/cl.h>

#include <array>
#include <memory>
#include <optional>

#include "harness.hpp"

namespace bench {
namespace {

const std::string plain_source = R"(
// state[0] walks, state[1] is its target, and state[2] is the flag of the plain kernel.
bool advance(global uint* state) {
  return get_local_id(0) == 0 && (state[0] = state[0] * 1664525u + 1013904223u) == state[1];
}

kernel void plain(global uint* state) {
  if (advance(state)) state[2] = 1;
}
)";

const std::string source = plain_source + R"(
#include <clrt/flow/grid.cl>

kernel void guarded(CLRT_STEP, global uint* state) {
  CLRT_STEP_GUARD;
  if (advance(state)) clrt_stop();
}

kernel void logged(CLRT_STEP, global uint* state, global uint* record, ulong record_offset) {
  CLRT_STEP_GUARD;
  if (advance(state)) clrt_stop();
  if (get_local_id(0) == 0) record[record_offset] = state[0];
}

kernel void fused(CLRT_FUSED_STEPS, global uint* state) {
  CLRT_EACH_STEP {
    if (advance(state)) clrt_stop();
  }
}

// The groups take turns, so the walk goes wrong if one reads a stale value. A record may be null.
kernel void whole_grid(CLRT_GRID_STEPS, global uint* state, global uint* record, ulong record_offset) {
  CLRT_EACH_GRID_STEP {
    if (clrt_group != (uint)clrt_step % (uint)get_num_groups(0)) continue;
    if (advance(state)) clrt_stop();
    if (record && get_local_id(0) == 0) record[record_offset + clrt_slot] = state[0];
  }
}
)";

constexpr std::size_t work_items = 32;
const clrt::Range one_group = clrt::Range{work_items}.in_groups_of(work_items);

/// A generator of full period, so the walk meets its target exactly once.
std::uint32_t next(std::uint32_t value) { return value * 1664525U + 1013904223U; }

/// The plain kernel through OpenCL alone, with its argument set once.
class RawKernel {
 public:
  RawKernel(const clrt::Context& context, cl_mem state) {
    const char* text = plain_source.c_str();
    cl_program program = clCreateProgramWithSource(context.native(), 1, &text, nullptr, nullptr);
    clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    kernel_.reset(clCreateKernel(program, "plain", nullptr));
    clReleaseProgram(program);
    clSetKernelArg(kernel_.get(), 0, sizeof(cl_mem), &state);
  }

  /// Returns whether it worked, and so whether all before it did.
  bool launch(cl_command_queue queue) const {
    return clEnqueueNDRangeKernel(queue, kernel_.get(), 1, nullptr, &work_items, &work_items, 0,
                                  nullptr, nullptr) == CL_SUCCESS;
  }

 private:
  std::unique_ptr<_cl_kernel, cl_int (*)(cl_kernel)> kernel_{nullptr, clReleaseKernel};
};

struct Walk {
  Run& run;
  clrt::Program program;
  clrt::Buffer<std::uint32_t> state;
  std::uint64_t steps;
  std::uint32_t start = 0;
  RawKernel raw{run.context, state.native()};
};

std::uint64_t blocking_read(Walk& walk) {
  const clrt::Kernel plain = walk.program.kernel("plain");
  std::array flag{0U};
  std::uint64_t steps = 0;
  for (; flag[0] == 0 && steps <= walk.steps; ++steps) {
    plain(walk.run.queue, one_group, walk.state);
    clrt::download(walk.run.queue, walk.state.slice(2), flag);
  }
  return steps;
}

/// The floor: the driver's launch call and nothing else, told in advance how many steps to run.
std::uint64_t launch_only(Walk& walk) {
  cl_command_queue queue = walk.run.queue.native();
  std::uint64_t steps = 0;
  while (steps < walk.steps && walk.raw.launch(queue)) ++steps;
  return steps;
}

/// The same through libclrt, which checks the arguments each time.
std::uint64_t checked_launch(Walk& walk) {
  const clrt::Kernel plain = walk.program.kernel("plain");
  for (std::uint64_t i = 0; i < walk.steps; ++i) plain(walk.run.queue, one_group, walk.state);
  return walk.steps;
}

std::uint64_t run_until(Walk& walk) {
  const clrt::Kernel guarded = walk.program.kernel("guarded");
  clrt::Queue& queue = walk.run.queue;
  const auto body = [&](clrt::Step step) { guarded(queue, one_group, step, walk.state); };
  return clrt::run_until(queue, 2 * walk.steps, body).steps;
}

/// Counts the records that are `right`.
clrt::StepLog<std::uint32_t> checking_log(Walk& walk, std::uint64_t& right) {
  return {walk.run.queue,
          [&right, expected = walk.start](std::uint64_t, std::uint32_t value) mutable {
            expected = next(expected);
            right += value == expected ? 1 : 0;
          }};
}

std::uint64_t step_log(Walk& walk) {
  const clrt::Kernel logged = walk.program.kernel("logged");
  clrt::Queue& queue = walk.run.queue;
  std::uint64_t right = 0;
  clrt::StepLog<std::uint32_t> log = checking_log(walk, right);
  clrt::run_until(queue, 2 * walk.steps, [&](clrt::Step step) {
    logged(queue, one_group, step, walk.state, log.record(step));
  });
  return right;
}

std::uint64_t fused(Walk& walk) {
  const clrt::Kernel kernel = walk.program.kernel("fused");
  const auto body = [&](clrt::Step steps) { kernel(walk.run.queue, one_group, steps, walk.state); };
  return clrt::run_fused(walk.run.queue, 2 * walk.steps, body).steps;
}

template <clrt::Launches Mode, std::size_t GroupsPerUnit = 1, bool Logged = false>
std::uint64_t whole_grid(Walk& walk) {
  const clrt::Kernel kernel = walk.program.kernel("whole_grid");
  clrt::Queue& queue = walk.run.queue;
  const clrt::Device& device = walk.run.context.device();
  const std::size_t width = device.type == clrt::DeviceType::cpu ? work_items : 256;
  const clrt::Range range =
      clrt::Range{GroupsPerUnit * device.compute_units * width}.in_groups_of(width);
  std::uint64_t right = 0;
  std::optional<clrt::StepLog<std::uint32_t>> log;
  if (Logged) log = checking_log(walk, right);
  const auto body = [&](clrt::Step steps) {
    kernel(queue, range, steps, walk.state, log ? log->record(steps) : clrt::View<std::uint32_t>{});
  };
  const std::uint64_t ran = clrt::run_grid(queue, 2 * walk.steps, body, {.launches = Mode}).steps;
  return Logged ? right : ran;
}

/// Returns the number of steps that it ran.
using LoopForm = std::uint64_t (*)(Walk&);

double seconds_a_step(Walk& walk, LoopForm loop) {
  Run& run = walk.run;
  std::uint32_t target = walk.start = static_cast<std::uint32_t>(run.seed());
  for (std::uint64_t i = 0; i < walk.steps; ++i) target = next(target);
  clrt::upload(run.queue, std::array{walk.start, target, 0U}, walk.state);
  std::uint64_t ran = 0;
  const double seconds = run.time([&] { ran = loop(walk); });
  verify(ran == walk.steps && clrt::download(run.queue, walk.state).front() == target,
         "the walk did not end on its target");
  return seconds / static_cast<double>(walk.steps);
}

/// A host's rate of launches drifts by a tenth within seconds, so the ratio to the bare launch
/// comes from runs of the two that take turns.
Body measure(std::size_t steps, LoopForm loop, bool with_ratio = false) {
  return [=](Run& run) {
    Walk walk{run, {run.context, source}, {run.queue, 3}, run.scaled(steps)};
    run.report_median([&] { return seconds_a_step(walk, loop); });
    if (!with_ratio) return;
    run.report("x_launch_only", median_of([&] {
                 const double before = seconds_a_step(walk, launch_only);
                 const double own = seconds_a_step(walk, loop);
                 return 2 * own / (before + seconds_a_step(walk, launch_only));
               }));
  };
}

}  // namespace

void add_loop_benchmarks(const Add& add) {
  constexpr auto unit = benchmark::kMicrosecond;
  constexpr std::size_t steps = 50'000;
  add("loop/blocking_read", unit, measure(steps / 5, blocking_read));
  add("loop/launch_only", unit, measure(steps, launch_only));
  add("loop/checked_launch", unit, measure(steps, checked_launch));
  add("loop/run_until", unit, measure(steps, run_until, true));
  add("loop/step_log", unit, measure(steps, step_log, true));
  add("loop/fused", unit, measure(20 * steps, fused));
  using enum clrt::Launches;
  add("loop/grid_chained", unit, measure(steps, whole_grid<chained>));
  add("loop/grid_resident", unit, measure(4 * steps, whole_grid<resident>));
  add("loop/grid_resident_x4", unit, measure(4 * steps, whole_grid<resident, 4>));
  add("loop/grid_resident_log", unit, measure(4 * steps, whole_grid<resident, 1, true>));
}

}  // namespace bench
