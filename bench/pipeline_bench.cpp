// Both staged pipelines beside their plain forms: host to device and back, and global to local.
#include <CL/cl.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "harness.hpp"
#include "random_source.hpp"

namespace bench {
namespace {

using Word = std::uint32_t;
using Pageable = std::vector<Word>;
using Pinned = clrt::PinnedBuffer<Word>;

template <class HostArray>
HostArray make_host_array(const clrt::Context& context, std::size_t size) {
  if constexpr (std::is_same_v<HostArray, Pinned>) {
    return {context, size};
  } else {
    return HostArray(size);
  }
}

/// `pass(run, input, output)` takes the input through the device into the output, and returns the
/// seconds that took. The rate counts the bytes of both directions.
template <class HostArray, class Pass>
Body measure_pass(const Pass& pass) {
  return [=](Run& run) {
    const std::size_t size = run.scaled(256 * mebi);
    auto input = make_host_array<HostArray>(run.context, size);
    auto output = make_host_array<HostArray>(run.context, size);
    auto own = pass;  // what it keeps between trials goes with the run
    const double seconds = run.report_median([&] {
      std::iota(input.begin(), input.end(), static_cast<Word>(run.seed()));
      const double elapsed = own(run, input, output);
      verify(std::ranges::equal(input, output), "the words changed on the way");
      return elapsed;
    });
    run.report("GB/s", 2e-9 * static_cast<double>(size * sizeof(Word)) / seconds);
  };
}

/// The driver's own blocking transfers, one after the other.
struct PlainTransfers {
  double operator()(Run& run, const Pageable& input, Pageable& output) {
    if (device.empty()) device = clrt::Buffer<Word>{run.queue, input.size()};
    const std::size_t bytes = input.size() * sizeof(Word);
    return run.time([&] {
      clEnqueueWriteBuffer(run.queue.native(), device.native(), CL_TRUE, 0, bytes, input.data(), 0,
                           nullptr, nullptr);
      clEnqueueReadBuffer(run.queue.native(), device.native(), CL_TRUE, 0, bytes, output.data(), 0,
                          nullptr, nullptr);
    });
  }

  clrt::View<Word> device;  // kept, since the pool never reuses a buffer that it has handed out
};

/// The limit: an upload and an unrelated download at the same time.
double two_way_transfers(Run& run, Pinned& input, Pinned& output) {
  clrt::Queue other{run.context};
  const auto leaving = clrt::upload(other, input);
  const clrt::Buffer<Word> arriving{run.queue, input.size()};
  return run.time([&] {
    auto up = clrt::upload_async(run.queue, std::move(input), arriving);
    output = clrt::download_async(other, leaving, std::move(output)).get();
    input = up.get();
  });
}

constexpr auto library_transfers = [](Run& run, const auto& input, auto& output) {
  const clrt::Buffer<Word> device{run.queue, input.size()};
  return run.time([&] {
    clrt::upload(run.queue, input, device);
    clrt::download(run.queue, device, output);
  });
};

constexpr auto streamed = [](Run& run, const auto& input, auto& output) {
  const auto pass_through = [&](const auto& in, const auto& out, std::size_t) {
    clrt::copy(run.queue, in, out);
  };
  return run.time([&] { clrt::stream(run.queue, input, output, pass_through); });
};

constexpr const char* window_source = R"(
#define CLRT_STAGE_TYPE uint
#define CLRT_STAGE_SIZE 1024
#define CLRT_GROUP_SIZE 256
#include <clrt/flow/stages.cl>

#define TILE CLRT_STAGE_SIZE
#define TAPS 4

struct clrt_work {
  global const uint* in;
  global uint* out;
};

void clrt_produce(struct clrt_work* work, ulong tile, local uint* stage, clrt_role role) {
  clrt_stage_copy(stage, work->in + tile * TILE, TILE, role);
}

// A weighted sum over a window that wraps round within the tile.
void clrt_consume(struct clrt_work* work, ulong tile, local const uint* stage, clrt_role role) {
  for (uint i = role.rank; i < TILE; i += role.size) {
    uint sum = 0;
    for (uint tap = 0; tap < TAPS; ++tap) sum += (tap + 1) * stage[(i + tap) % TILE];
    work->out[tile * TILE + i] = sum;
  }
}

CLRT_STAGED_KERNEL void staged(global const uint* in, global uint* out, ulong tiles) {
  local clrt_ring ring;
  struct clrt_work work = {in, out};
  clrt_run_stages(&work, &ring, tiles);
}

CLRT_STAGED_KERNEL void unstaged(global const uint* restrict in, global uint* out, ulong tiles) {
  local uint stage[TILE];
  struct clrt_work work = {in, out};
  for (ulong tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    for (uint i = 0; i < TILE; i += CLRT_GROUP_SIZE) {
      stage[i + get_local_id(0)] = in[tile * TILE + i + get_local_id(0)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    clrt_consume(&work, tile, stage, (clrt_role){get_local_id(0), CLRT_GROUP_SIZE});
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void draw(ulong seed, global uint* in) { in[get_global_id(0)] = random_at(seed, get_global_id(0)); }

kernel void check(global const uint* in, global const uint* out, global uint* wrong) {
  const ulong i = get_global_id(0);
  uint sum = 0;
  for (uint tap = 0; tap < TAPS; ++tap) sum += (tap + 1) * in[i - i % TILE + (i + tap) % TILE];
  if (out[i] != sum) atomic_xchg(wrong, 1);
}
)";

Body measure_window(const char* kernel, int stages, std::size_t groups_per_unit) {
  return [=](Run& run) {
    const clrt::Program program{run.context, random_source + window_source,
                                clrt::BuildOptions{}.define("CLRT_STAGES", stages)};
    const clrt::Kernel window = program.kernel(kernel);
    const std::size_t tiles = run.scaled(mebi / 4);
    const std::size_t items = 256 * groups_per_unit * run.context.device().compute_units;
    const clrt::Buffer<Word> in{run.queue, tiles * 1024};
    const clrt::Buffer<Word> out{run.queue, in.size()};
    const auto wrong = clrt::upload(run.queue, std::vector{0U});
    const double seconds = run.report_median([&] {
      program.kernel("draw")(run.queue, in.size(), run.seed(), in);
      const double elapsed = run.time([&] { window(run.queue, items, in, out, tiles); });
      program.kernel("check")(run.queue, in.size(), in, out, wrong);
      verify(clrt::download(run.queue, wrong).front() == 0, "a sum is wrong");
      return elapsed;
    });
    run.report("GB/s", 2e-9 * static_cast<double>(in.size() * sizeof(Word)) / seconds);
  };
}

}  // namespace

void add_pipeline_benchmarks(const Add& add) {
  constexpr auto unit = benchmark::kMillisecond;
  add("transfer/plain_pageable", unit, measure_pass<Pageable>(PlainTransfers{}));
  add("transfer/pageable", unit, measure_pass<Pageable>(library_transfers));
  add("transfer/pinned", unit, measure_pass<Pinned>(library_transfers));
  add("transfer/two_way_pinned", unit, measure_pass<Pinned>(two_way_transfers));
  add("stream/pageable", unit, measure_pass<Pageable>(streamed));
  add("stream/pinned", unit, measure_pass<Pinned>(streamed));
  for (const std::size_t groups : {2, 8}) {
    const std::string prefix = "stages/" + std::to_string(groups) + "_groups_a_unit/";
    add(prefix + "unstaged", unit, measure_window("unstaged", 1, groups));
    for (const int stages : {1, 2, 4}) {
      add(prefix + std::to_string(stages) + "_stages", unit,
          measure_window("staged", stages, groups));
    }
  }
}

}  // namespace bench
