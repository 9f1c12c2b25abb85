// `sparse` from host arrays to host arrays. The clock covers every transfer.
#include <algorithm>
#include <span>

#include "harness.hpp"
#include "random_source.hpp"

namespace bench {
namespace {

constexpr const char* host_join_source = R"(
// Build keys are unique, and `wanted` gets the build row of each probe row.
kernel void draw(ulong seed, global uint* build, ulong build_rows, global uint* probe,
                 global uint* wanted, ulong probe_rows) {
  const ulong row = get_global_id(0);
  if (row < build_rows) build[row] = (uint)scramble(seed, row, 32);
  if (row >= probe_rows) return;
  wanted[row] = (uint)mul_hi(random_at(~seed, row), build_rows);
  probe[row] = (uint)scramble(seed, wanted[row], 32);
}

// Each pair strikes its probe row out, so that a repeated one is wrong too.
kernel void check(global const uint* probe_rows, global const uint* build_rows, ulong pairs,
                  global uint* wanted, global uint* wrong) {
  const ulong pair = get_global_id(0);
  if (pair >= pairs) return;
  if (probe_rows[pair] >= pairs || build_rows[pair] == ~0u ||
      atomic_xchg(&wanted[probe_rows[pair]], ~0u) != build_rows[pair]) {
    atomic_xchg(wrong, 1);
  }
}
)";

/// `allocate(size)` makes a host array. With `fresh_output`, the result goes into new memory.
template <class Allocate>
void measure_host_join(Run& run, const Allocate& allocate, bool fresh_output = false) {
  clrt::Queue& queue = run.queue;
  const std::size_t build_size = run.scaled(64 * mebi);
  const std::size_t size = run.scaled(256 * mebi);
  const clrt::Program program{run.context, random_source + host_join_source};
  const clrt::Range every_row = clrt::Range{size}.in_groups_of(256);
  const clrt::Buffer<clrt::RowId> wanted{queue, size};
  auto build = allocate(build_size);
  auto probe = allocate(size);
  auto probe_rows = allocate(size);
  auto build_rows = allocate(size);

  const auto draw = [&] {
    const clrt::Buffer<std::uint32_t> build_keys{queue, build_size};
    const clrt::Buffer<std::uint32_t> probe_keys{queue, size};
    program.kernel("draw")(queue, every_row, run.seed(), build_keys, build_size, probe_keys, wanted,
                           size);
    clrt::download(queue, build_keys, build);
    clrt::download(queue, probe_keys, probe);
  };
  const auto check = [&](const auto& probes, const auto& builds) {
    const auto wrong = clrt::upload(queue, std::vector{0U});
    program.kernel("check")(queue, every_row, clrt::upload(queue, probes),
                            clrt::upload(queue, builds), size, wanted, wrong);
    verify(clrt::download(queue, wrong).front() == 0, "a pair is wrong or repeated");
  };

  std::uint64_t allocations = 0;
  const double seconds = run.report_median([&] {
    draw();
    std::size_t pairs = 0;
    clrt::HostBuffer<clrt::RowId> new_probe_rows;
    clrt::HostBuffer<clrt::RowId> new_build_rows;
    const auto consume = [&](const clrt::Matches& chunk) {
      verify(chunk.size() <= size - pairs, "there are too many pairs");
      if (fresh_output) {
        new_probe_rows.append(queue, chunk.probe_rows);
        new_build_rows.append(queue, chunk.build_rows);
      } else {
        clrt::download(queue, chunk.probe_rows, std::span{&probe_rows[pairs], chunk.size()});
        clrt::download(queue, chunk.build_rows, std::span{&build_rows[pairs], chunk.size()});
      }
      pairs += chunk.size();
    };
    if (fresh_output) run.context.trim();
    const clrt::Counters before = run.context.counters();
    const double elapsed = run.time([&] { clrt::join(queue, probe, build, consume); });
    allocations = (run.context.counters() - before).allocations;
    verify(pairs == size, "there are too few pairs");
    fresh_output ? check(new_probe_rows, new_build_rows) : check(probe_rows, build_rows);
    return elapsed;
  });
  const std::size_t bytes = (build_size + 3 * size) * sizeof(std::uint32_t);
  run.report("GB/s", static_cast<double>(bytes) / seconds / 1e9);
  run.report("allocations", static_cast<double>(allocations));

  // The bus and the host's memory differ between machines with the same card.
  const auto transfer = [&] {
    clrt::upload(queue, build, wanted.slice(0, build_size));
    clrt::upload(queue, probe, wanted);
    clrt::download(queue, wanted, probe_rows);
    clrt::download(queue, wanted, build_rows);
  };
  run.report("transfers_alone_ms", 1e3 * median_of([&] { return run.time(transfer); }));
}

}  // namespace

void add_host_join_benchmarks(const Add& add) {
  constexpr auto unit = benchmark::kMillisecond;
  const auto pageable = [](std::size_t size) { return std::vector<std::uint32_t>(size); };
  add("host/pinned", unit, [](Run& run) {
    measure_host_join(run, [&](std::size_t size) {
      return clrt::PinnedBuffer<std::uint32_t>{run.context, size};
    });
  });
  add("host/pageable", unit, [=](Run& run) { measure_host_join(run, pageable); });
  add("host/allocating", unit, [=](Run& run) { measure_host_join(run, pageable, true); });
}

}  // namespace bench
