// Each kind of work on random data, for tests that care about what goes on around it. Each returns
// whether its result equals the host's.
#pragma once

#include <algorithm>
#include <clrt/clrt.hpp>
#include <cstdint>
#include <map>
#include <numeric>
#include <random>
#include <unordered_map>
#include <utility>
#include <vector>

namespace clrt::test {

/// `size` keys, drawn from `distinct` values that lie `spacing` apart.
inline std::vector<std::uint32_t> draw_keys(std::mt19937_64& random, std::size_t size,
                                            std::uint32_t distinct, std::uint32_t spacing = 1) {
  std::vector<std::uint32_t> keys(size);
  for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(random() % distinct) * spacing;
  return keys;
}

inline bool are_the_matches(Queue& queue, const Matches& matches,
                            const std::vector<std::uint32_t>& build,
                            const std::vector<std::uint32_t>& probe) {
  std::unordered_multimap<std::uint32_t, RowId> rows;
  for (RowId row = 0; row < build.size(); ++row) rows.emplace(build[row], row);
  std::vector<std::pair<RowId, RowId>> expected;
  for (RowId row = 0; row < probe.size(); ++row) {
    const auto [first, end] = rows.equal_range(probe[row]);
    for (auto match = first; match != end; ++match) expected.emplace_back(row, match->second);
  }

  const std::vector<RowId> build_rows = download(queue, matches.build_rows);
  std::vector<std::pair<RowId, RowId>> found;
  for (const RowId row : download(queue, matches.probe_rows)) {
    found.emplace_back(row, build_rows.at(found.size()));
  }
  std::ranges::sort(expected);
  std::ranges::sort(found);
  return found == expected;
}

/// Of `size` rows with twice as many, on keys that repeat and then on distinct ones.
inline bool join_is_right(Queue& queue, std::mt19937_64& random, std::uint32_t size,
                          std::uint32_t spacing = 2'654'435'761) {
  auto build = draw_keys(random, size, size, spacing);
  const auto probe = draw_keys(random, 2 * size, size, spacing);
  const auto probe_keys = upload(queue, probe);
  const auto is_right = [&] {
    return are_the_matches(queue, join(queue, probe_keys, upload(queue, build)), build, probe);
  };
  if (!is_right()) return false;
  for (std::uint32_t row = 0; row < size; ++row) build[row] = row * spacing;
  return is_right();
}

/// Walks a generator of full period until it meets a target, and logs each value on the way.
class Walk {
 public:
  explicit Walk(const Context& context) : step_(Program{context, source}.kernel("walk")) {}

  bool is_right(Queue& queue, std::mt19937_64& random, std::size_t steps) const {
    const auto start = static_cast<std::uint32_t>(random());
    std::vector<std::uint32_t> expected(steps);
    std::uint32_t target = start;
    for (std::uint32_t& value : expected) value = target = target * 1664525U + 1013904223U;

    const auto state = upload(queue, std::vector{start});
    std::vector<std::uint32_t> logged;
    StepLog<std::uint32_t> log{
        queue, [&](std::uint64_t, std::uint32_t value) { logged.push_back(value); }};
    const LoopResult result = run_until(queue, 2 * steps, [&](Step step) {
      step_(queue, 1, step, state, target, log.record(step));
    });
    return result.stopped() && result.steps == steps && logged == expected &&
           download(queue, state).front() == target;
  }

 private:
  static constexpr const char* source = R"(
    #include <clrt/flow/step.cl>
    kernel void walk(CLRT_STEP, global uint* x, uint target, global uint* log, ulong log_offset) {
      CLRT_STEP_GUARD;
      log[log_offset] = *x = *x * 1664525u + 1013904223u;
      if (*x == target) clrt_stop();
    })";

  Kernel step_;
};

/// Each step of a whole-grid loop adds to every cell the one that lies a group further round a
/// ring.
class Ring {
 public:
  explicit Ring(const Context& context) : step_(Program{context, source}.kernel("ring")) {}

  bool is_right(Queue& queue, std::mt19937_64& random, std::size_t steps) const {
    constexpr std::size_t group = 8;
    constexpr std::size_t size = 3 * group;
    std::vector<std::uint32_t> expected = draw_keys(random, 2 * size, UINT32_MAX);
    const auto cells = upload(queue, expected);
    for (std::size_t step = 0; step < steps; ++step) {
      const std::uint32_t* from = &expected[step % 2 * size];
      for (std::size_t i = 0; i < size; ++i)
        expected[(step + 1) % 2 * size + i] = 3 * from[i] + from[(i + group) % size];
    }
    const LoopResult result =
        run_grid(queue, steps,
                 [&](Step step) { step_(queue, Range{size}.in_groups_of(group), step, cells); },
                 {.launches = Launches::resident});
    return result.steps == steps && download(queue, cells) == expected;
  }

 private:
  static constexpr const char* source = R"(
    #include <clrt/flow/grid.cl>
    kernel void ring(CLRT_GRID_STEPS, global uint* cells) {
      const size_t n = get_global_size(0);
      CLRT_EACH_GRID_STEP {
        global const uint* from = cells + clrt_step % 2 * n;
        cells[(clrt_step + 1) % 2 * n + clrt_item] =
            3 * from[clrt_item] + from[(clrt_item + get_local_size(0)) % n];
      }
    })";

  Kernel step_;
};

inline bool sort_is_right(Queue& queue, std::mt19937_64& random, std::size_t size) {
  const std::vector<std::uint32_t> keys = draw_keys(random, size, 1000, 4'000'037);
  std::vector<RowId> rows(size);
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](RowId row) { return keys[row]; });
  return download(queue, sorted_rows(queue, upload(queue, keys))) == rows;
}

/// Filters `size` sales in host memory, joins them to their shops, and sums and sorts by town.
inline bool query_is_right(Queue& queue, std::mt19937_64& random, std::size_t size) {
  using namespace query;
  constexpr std::uint32_t shops = 50;
  const auto shop = draw_keys(random, size, shops + 5);
  const auto price = draw_keys(random, size, 1000);
  const auto town = draw_keys(random, shops, 7);
  const auto least = static_cast<std::uint32_t>(random() % 900);
  std::map<std::uint32_t, std::uint64_t> expected;
  for (std::size_t row = 0; row < size; ++row) {
    if (shop[row] < shops && price[row] >= least) expected[town[shop[row]]] += price[row];
  }

  std::vector<std::uint32_t> id(shops);
  std::iota(id.begin(), id.end(), 0);
  const Table result = from({{"shop", shop}, {"price", price}})
                           .filter(col("price") >= least)
                           .join(from({{"shop", id}, {"town", town}}), on("shop"))
                           .group_by({"town"}, {sum(col("price")).as("sum")})
                           .sort({"town"})
                           .run(queue)
                           .to_host(queue);
  using Group = std::pair<const std::uint32_t, std::uint64_t>;
  return std::ranges::equal(result["town"].values<std::uint32_t>(), expected, {}, {},
                            &Group::first) &&
         std::ranges::equal(result["sum"].values<std::uint64_t>(), expected, {}, {},
                            &Group::second);
}

/// Streams five chunks, the last one ragged, through a rotation of each.
inline bool pipeline_is_right(Queue& queue, std::mt19937_64& random, std::size_t chunk) {
  std::vector<std::uint32_t> input = draw_keys(random, 4 * chunk + chunk / 2, UINT32_MAX);
  std::vector<std::uint32_t> output(input.size());
  stream(queue, input, output,
         [&](const auto& in, const auto& out, std::size_t) { rotate(queue, in, out, -1); },
         {.chunk_size = chunk, .chunks_in_flight = 2});
  for (std::size_t first = 0; first < input.size(); first += chunk) {
    std::rotate(&input[first], &input[first + 1],
                input.data() + std::min(first + chunk, input.size()));
  }
  return output == input;
}

}  // namespace clrt::test
