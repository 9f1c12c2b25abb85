// Sorts, scans and sums of 32-bit integers. Each reports its peer's time on the same data: CUB's on
// a GPU, where CUDA is present, and for a sort on a CPU the standard library's.
#include <algorithm>
#include <numeric>

#include "cuda_baseline.hpp"
#include "host_data.hpp"

namespace bench {
namespace {

Numbers draw_any(Run& run, std::size_t size) {
  return draw_below(run, run.scaled(size), std::uint64_t{1} << 32U);
}

void report_cub([[maybe_unused]] Run& run, [[maybe_unused]] const Numbers& input,
                [[maybe_unused]] CubWork work, [[maybe_unused]] const Numbers& expected) {
#ifdef CLRT_BENCH_CUDA
  if (run.context.device().type != clrt::DeviceType::gpu || !has_cuda_device()) return;
  const auto measure = [&](const std::function<void()>& call) {
    run.report("cub_ms", 1e3 * median_of([&] { return run.time(call); }));
  };
  verify(run_on_cub(input, work, measure) == expected, "CUB's result differs");
#endif
}

template <class Record, class Projection = std::identity>
void report_stable_sort(Run& run, const std::vector<Record>& records, Projection key = {}) {
  if (run.context.device().type == clrt::DeviceType::gpu) return;
  const double seconds = median_of([&] {
    std::vector<Record> copy = records;
    return run.time([&] { std::ranges::stable_sort(copy, {}, key); });
  });
  run.report("stable_sort_ms", 1e3 * seconds);
}

/// Keys that strictly ascend with their rows are those of a stable sort, if there are enough.
void verify_order(const Numbers& input, const Numbers& keys, const Numbers& rows) {
  verify(keys.size() == input.size() && rows.size() == input.size(), "rows were lost");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (keys[i] == input.at(rows[i]) &&
        (i == 0 || std::pair{keys[i - 1], rows[i - 1]} < std::pair{keys[i], rows[i]}))
      continue;
    verify(false, "the rows are out of order");
  }
}

void sort_pairs(Run& run) {
  const Numbers input = draw_any(run, 64 * mebi);
  Numbers numbers(input.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto keys = clrt::upload(run.queue, input);
  const auto values = clrt::upload(run.queue, numbers);
  const auto sorted =
      run.time_rows(input.size(), [&] { return clrt::sort(run.queue, keys, values); });
  const Numbers rows = clrt::download(run.queue, sorted.values);
  verify_order(input, clrt::download(run.queue, sorted.keys), rows);

  using Pair = std::pair<std::uint32_t, std::uint32_t>;
  std::vector<Pair> pairs(input.size());
  for (const std::uint32_t row : numbers) pairs[row] = {input[row], row};
  report_stable_sort(run, pairs, &Pair::first);
  report_cub(run, input, CubWork::sort_pairs, rows);
}

void sort_keys(Run& run) {
  const Numbers input = draw_any(run, 64 * mebi);
  const auto keys = clrt::upload(run.queue, input);
  const Numbers sorted = clrt::download(
      run.queue, run.time_rows(input.size(), [&] { return clrt::sort(run.queue, keys); }));
  verify_order(input, sorted, clrt::download(run.queue, clrt::sorted_rows(run.queue, keys)));
  report_stable_sort(run, input);
  report_cub(run, input, CubWork::sort_keys, sorted);
}

void top_hundred(Run& run) {
  const Numbers input = draw_any(run, 64 * mebi);
  const auto keys = clrt::upload(run.queue, input);
  const auto top = run.time_rows(input.size(), [&] { return clrt::top_k(run.queue, keys, 100); });
  Numbers expected(std::min<std::size_t>(100, input.size()));
  std::ranges::partial_sort_copy(input, expected, std::greater{});
  verify(clrt::download(run.queue, top.keys) == expected, "those are not the highest keys");
}

Body measure_sums(CubWork work) {
  return [=](Run& run) {
    const Numbers input = draw_any(run, 256 * mebi);
    const auto values = clrt::upload(run.queue, input);
    const bool is_scan = work == CubWork::inclusive_sum;
    const auto sums = run.time_rows(input.size(), [&] {
      clrt::Buffer<std::uint32_t> results{run.queue, is_scan ? input.size() : 1};
      is_scan ? clrt::inclusive_scan(run.queue, values, results)
              : clrt::reduce(run.queue, values, results);
      return results;
    });
    Numbers expected(input.size());
    std::inclusive_scan(input.begin(), input.end(), expected.begin());
    if (!is_scan) expected = {expected.back()};
    verify(clrt::download(run.queue, sums) == expected, "the sums are wrong");
    report_cub(run, input, work, expected);
  };
}

}  // namespace

void add_sort_benchmarks(const Add& add) {
  constexpr auto unit = benchmark::kMillisecond;
  add("sort/pairs", unit, sort_pairs);
  add("sort/keys", unit, sort_keys);
  add("sort/top_100", unit, top_hundred);
  add("sums/scan", unit, measure_sums(CubWork::inclusive_sum));
  add("sums/reduce", unit, measure_sums(CubWork::sum));
}

}  // namespace bench
