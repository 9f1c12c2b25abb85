#include "tool/devices/self_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace clrt::tool {
namespace {

template <class Make>
auto tabulate(std::size_t size, const Make& make) {
  std::vector<decltype(make(size))> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = make(i);
  return values;
}

bool queues_keep_order(Queue& queue) {
  Queue other{queue.context()};
  const Buffer<std::size_t> buffer{queue, 1000};
  for (std::size_t round = 0; round < 100; ++round) {
    auto values = tabulate(buffer.size(), [&](std::size_t i) { return round + i; });
    upload(queue, values, buffer);
    rotate(other, buffer, -1);
    std::rotate(values.begin(), values.begin() + 1, values.end());
    if (download(queue, buffer) != values) return false;
  }
  return true;
}

/// Each of `Distinct` scattered keys stands `Repeats` times, and half of the probes match.
template <class Key, std::size_t Distinct, std::size_t Repeats>
bool joins(Queue& queue) {
  const auto key = [](std::size_t number) { return static_cast<Key>(number * 0x9e3779b97f4a7c15); };
  const auto probed = [](std::size_t row) { return row * 7 % (2 * Distinct); };
  const auto build = tabulate(Distinct * Repeats, [&](std::size_t i) { return key(i % Distinct); });
  const auto probe = tabulate(2 * Distinct, [&](std::size_t i) { return key(probed(i)); });
  std::vector<RowId> probe_rows;
  std::vector<RowId> build_rows;
  for (std::size_t row = 0; row < probe.size(); ++row) {
    for (std::size_t i = 0; i < Repeats && probed(row) < Distinct; ++i) {
      probe_rows.push_back(static_cast<RowId>(row));
      build_rows.push_back(static_cast<RowId>(probed(row) + i * Distinct));
    }
  }
  const Matches matches =
      join(queue, upload(queue, probe), upload(queue, build), {JoinKind::inner, /*ordered=*/true});
  return download(queue, matches.probe_rows) == probe_rows &&
         download(queue, matches.build_rows) == build_rows;
}

bool selects_strings(Queue& queue) {
  std::string text;
  std::string wanted;
  std::vector<std::int32_t> offsets{0};
  const auto numbers =
      tabulate(20'000, [](std::size_t i) { return static_cast<int>(i * i % 997); });
  for (const int number : numbers) {
    text += std::to_string(number);
    if (number % 3 == 0) wanted += std::to_string(number);
    offsets.push_back(static_cast<std::int32_t>(text.size()));
  }
  const Buffer<RowId> rows = select(queue, "n % 3 == 0", {{"n", upload(queue, numbers)}});
  const Column kept = gather(queue, Column{upload(queue, offsets), upload(queue, text)}, rows);
  return std::ranges::equal(download(queue, kept.bytes()), wanted);
}

bool sums_groups(Queue& queue) {
  const auto keys = tabulate(100'000, [](std::size_t i) { return static_cast<int>(i * i % 1009); });
  const auto values = tabulate(keys.size(), [](std::size_t i) { return static_cast<int>(i); });
  std::vector<std::int64_t> expected(1009);
  for (std::size_t i = 0; i < keys.size(); ++i) expected[keys[i]] += values[i];

  const GroupBy groups{queue, upload(queue, keys)};
  const auto rows = download(queue, groups.first_rows(queue));
  const auto sums =
      download(queue, groups.sum(queue, upload(queue, values)).values<std::int64_t>());
  std::vector<std::int64_t> found(expected.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] >= keys.size()) return false;
    found[keys[rows[i]]] = sums[i];
  }
  return found == expected;
}

bool loops_stop(Queue& queue) {
  const Program program{queue.context(), R"(
    #include <clrt/flow/step.cl>
    kernel void count(CLRT_STEP, global uint* counts) {
      CLRT_STEP_GUARD;
      if (++counts[get_global_id(0)] == 300) clrt_stop();
    }
    kernel void count_fused(CLRT_FUSED_STEPS, global uint* counts) {
      CLRT_EACH_STEP {
        if (++counts[get_global_id(0)] == 500) clrt_stop();
      }
    })"};
  const Kernel count = program.kernel("count");
  const Kernel count_fused = program.kernel("count_fused");
  const auto counts = upload(queue, std::vector(64, 0U));
  return run_until(queue, 1000, [&](Step step) { count(queue, 64, step, counts); }).steps == 300 &&
         run_fused(queue, 1000, [&](Step step) { count_fused(queue, 64, step, counts); }).steps ==
             200 &&
         download(queue, counts) == std::vector(64, 500U);
}

/// A ring with 4 on the diagonal and -1 beside it, whose solution is 0, 1, 2, 0, 1, 2 and so on.
bool solves(Queue& queue) {
  constexpr std::size_t size = 30'000;
  const auto truth = [](std::size_t i) { return static_cast<float>(i % 3); };
  const auto rows = tabulate(3 * size, [](std::size_t i) { return i / 3; });
  const auto columns =
      tabulate(3 * size, [](std::size_t i) { return (i / 3 + i % 3 + size - 1) % size; });
  const auto entries = tabulate(3 * size, [](std::size_t i) { return i % 3 == 1 ? 4.F : -1.F; });
  const auto a = CsrMatrix<float>::from_triplets(queue, size, size, rows, columns, entries);
  const auto b =
      tabulate(size, [&](std::size_t i) { return 4 * truth(i) - truth(i + 1) - truth(i + 2); });
  const auto x = upload(queue, std::vector<float>(size));
  return conjugate_gradients(queue, a, upload(queue, b), x).converged() &&
         std::ranges::equal(
             download(queue, x), tabulate(size, truth),
             [](float found, float right) { return std::abs(found - right) < 1e-3F; });
}

}  // namespace

std::span<const SelfTest> self_tests() {
  static constexpr std::array<SelfTest, 7> parts{
      {{"two queues", queues_keep_order},
       {"a small join", joins<std::uint32_t, 1000, 3>},
       {"a large join", joins<std::uint64_t, 1 << 21, 1>},
       {"select and gather", selects_strings},
       {"group-by", sums_groups},
       {"loops", loops_stop},
       {"a solver", solves}}};
  return parts;
}

}  // namespace clrt::tool
