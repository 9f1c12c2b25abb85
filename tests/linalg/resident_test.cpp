#include <cmath>

#include "flow/grid_body.hpp"
#include "linalg/triplets.hpp"

namespace clrt::test {
namespace {

// PoCL takes ten seconds to compile one of these kernels in a GPU's shape, so that is left to
// Oclgrind, and to CLRT_KERNELS=portable.
class ResidentTest : public DeviceTest {
 protected:
  /// A grid's Laplacian, with a diagonal that varies.
  Triplets<double> plate(std::size_t side) {
    Triplets<double> a{side * side, side * side};
    for (std::size_t i = 0; i < a.rows; ++i) {
      a.add(i, i, std::uniform_real_distribution{4.0, 4.2}(random));
      for (const std::size_t j : {i - side, i - 1, i + 1, i + side}) {
        if (j < a.rows) a.add(i, j, -1);
      }
    }
    return a;
  }
};

// Each step is a permutation with signs, so all arithmetic is exact. One row is long, and sums to
// 0.
TEST_F(ResidentTest, EveryKernelOfAStepBecomesOne) {
  constexpr std::size_t size = 2100;
  constexpr std::uint64_t steps = 6;
  Triplets<double> host{size, size};
  for (std::size_t i = 0; i < size; ++i) host.add(i, (11 * i + 3) % size, i % 3 == 0 ? -1 : 1);
  for (std::size_t i = 0; i < 200; ++i) host.add(5, i, 0);
  const auto a = host.upload(queue);
  std::vector expected = counting<double>(size);
  const auto x = upload(queue, expected);
  const Buffer<double> y{queue, size};
  const Scalar<double> count{queue};
  std::vector<double> logged;
  StepLog<double> log{queue, [&](std::uint64_t, double value) { logged.push_back(value); }};

  detail::forced_patience(context) = 1U << 14U;
  std::uint64_t calls = 0;
  const Counters before = context.counters();
  const auto body = [&](Step step) {
    multiply(
        queue, a, x, y,
        {set(log.record(step), dot(x, y)), stop_if(count == steps - 1), set(count, count + 1)});
    evaluate(queue, {assign(x, y + count)});
    ++calls;
  };
  EXPECT_EQ(run_grid(queue, 100, body, {.launches = Launches::resident}).steps, steps);
  EXPECT_LE((context.counters() - before).launches, calls + 1);  // one may find the flag

  std::vector<double> expected_log;
  for (std::uint64_t step = 1; step <= steps; ++step) {
    const std::vector<long double> product = host.times(expected);
    expected_log.push_back(static_cast<double>(
        std::inner_product(expected.begin(), expected.end(), product.begin(), 0.L)));
    for (std::size_t i = 0; i < size; ++i) expected[i] = static_cast<double>(product[i] + step);
  }
  EXPECT_EQ(logged, expected_log);
  EXPECT_EQ(download(queue, x), expected);
  EXPECT_EQ(count.read(queue), steps);
}

TEST_F(ResidentTest, SolvesBitForBitAsChainedLaunchesDoHoweverImpatient) {
  const auto a = plate(70).upload(queue);
  const auto b = upload(queue, counting<double>(a.rows()));
  std::uint64_t launches_made = 0;
  const auto solve = [&](Launches launches) {
    const Counters before = context.counters();
    const auto x = upload(queue, std::vector<double>(a.rows()));
    const SolveResult result = conjugate_gradients(
        queue, a, b, x, {.preconditioner = Preconditioner::jacobi, .launches = launches});
    EXPECT_TRUE(result.converged());
    launches_made = (context.counters() - before).launches;
    return std::pair{result.history, download(queue, x)};
  };
  const auto chained = solve(Launches::chained);
  const std::uint64_t chained_launches = launches_made;
  for (const std::uint32_t patience : {0U, 300U, 10'000U, 1U << 20U}) {
    detail::forced_patience(context) = patience;
    EXPECT_TRUE(solve(Launches::resident) == chained) << patience;
    EXPECT_LT(launches_made, chained_launches / 3);
  }
}

TEST_F(ResidentTest, AStepThatCannotBeOneKernelIsChained) {
  const auto x = upload(queue, std::vector{1., 1.});
  std::vector<double> logged;
  StepLog<double> log{queue, [&](std::uint64_t, double value) { logged.push_back(value); }};
  const auto body = [&](Step step) {  // one of its scalars lies inside a vector
    scale(queue, 2, x, {set(log.record(step), x.slice(1)), set(x.slice(0, 1), 0)});
  };
  EXPECT_EQ(run_grid(queue, 4, body, {.launches = Launches::resident}).steps, 4U);
  EXPECT_EQ(logged, (std::vector{2., 4., 8., 16.}));
  EXPECT_EQ(download(queue, x), (std::vector{0., 16.}));
}

}  // namespace
}  // namespace clrt::test
