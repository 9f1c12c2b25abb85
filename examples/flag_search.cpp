// Searches for a number whose hash is small, a few hundred candidates a launch, in four ways.
#include <chrono>
#include <clrt/clrt.hpp>
#include <cstdint>
#include <iostream>

constexpr const char* source = R"(
#include <clrt/flow/grid.cl>

// Each work-item tries one candidate a step. `best` ends up as the smallest of that step's finds.
bool try_candidate(ulong step, size_t item, global uint* best) {
  const uint candidate = step * get_global_size(0) + item;
  uint hash = (candidate + 1) * 0x9e3779b9u;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
  if (hash >= 1000) return false;
  atomic_min(best, candidate);
  return true;
}

kernel void search_once(ulong step, global uint* best) { try_candidate(step, get_global_id(0), best); }

kernel void search(CLRT_STEP, global uint* best) {
  CLRT_STEP_GUARD;
  if (try_candidate(clrt_step, get_global_id(0), best)) clrt_stop();
}

kernel void search_fused(CLRT_FUSED_STEPS, global uint* best) {
  CLRT_EACH_STEP {
    if (try_candidate(clrt_step, get_global_id(0), best)) clrt_stop();
  }
}

kernel void search_grid(CLRT_GRID_STEPS, global uint* best) {
  CLRT_EACH_GRID_STEP {
    if (try_candidate(clrt_step, clrt_item, best)) clrt_stop();
  }
})";

int main() try {
  constexpr std::size_t candidates = 256;
  constexpr std::uint64_t max_steps = 1'000'000;
  constexpr std::uint32_t none = UINT32_MAX;
  const clrt::Context context;
  clrt::Queue queue{context};
  const clrt::Program program{context, source};
  const clrt::Buffer<std::uint32_t> best{queue, 1};

  // Runs a search twice, since the first run compiles, and returns its steps and its find.
  const auto measure = [&](const char* name, const auto& search) {
    std::uint64_t steps = 0;
    std::chrono::duration<double, std::micro> time{};
    for (int run = 0; run < 2; ++run) {
      clrt::fill(queue, best, none);
      const auto start = std::chrono::steady_clock::now();
      steps = search();
      time = std::chrono::steady_clock::now() - start;
    }
    const std::uint32_t found = clrt::download(queue, best).front();
    std::cout << name << ": found " << found << " in " << steps << " steps, "
              << time.count() / static_cast<double>(steps) << " microseconds each\n";
    return std::pair{steps, found};
  };

  // The naive way: the device idles while the host reads the flag, after every launch.
  const auto naive = measure("blocking read", [&, search = program.kernel("search_once")] {
    std::uint64_t step = 0;
    while (step < max_steps && clrt::download(queue, best).front() == none) {
      search(queue, candidates, step++, best);
    }
    return step;
  });

  const auto batched = measure("run_until", [&, search = program.kernel("search")] {
    const auto body = [&](clrt::Step step) { search(queue, candidates, step, best); };
    return clrt::run_until(queue, max_steps, body).steps;
  });

  const auto fused = measure("run_fused", [&, search = program.kernel("search_fused")] {
    const auto body = [&](clrt::Step steps) { search(queue, candidates, steps, best); };
    return clrt::run_fused(queue, max_steps, body).steps;
  });

  // Fused steps are one work-group; these may be any number.
  const auto grid = measure("run_grid", [&, search = program.kernel("search_grid")] {
    const clrt::Range range = clrt::Range{candidates}.in_groups_of(64);
    const auto body = [&](clrt::Step steps) { search(queue, range, steps, best); };
    return clrt::run_grid(queue, max_steps, body).steps;
  });
  return batched == naive && fused == naive && grid == naive ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
