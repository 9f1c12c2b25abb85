#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>

#include "linalg/triplets.hpp"

namespace clrt::test {
namespace {

class SolveTest : public ShapeTest {
 protected:
  /// A chain of springs, fixed at both ends, whose stiffnesses span `decades`.
  template <class T = double>
  Triplets<T> springs(std::size_t size, double decades) {
    Triplets<T> a{size, size};
    for (std::size_t i = 0; i <= size; ++i) {
      const double k = std::pow(10, std::uniform_real_distribution{0.0, decades}(random));
      if (i > 0) a.add(i - 1, i - 1, k);
      if (i < size) a.add(i, i, k);
      if (i > 0 && i < size) {
        a.add(i, i - 1, -k);
        a.add(i - 1, i, -k);
      }
    }
    return a;
  }

  /// Solves from `guess`, and leaves the true residual, by the host's arithmetic, in `truth`.
  template <class T>
  SolveResult solve(const Triplets<T>& a, double b, const SolveOptions& options = {}, T guess = 0) {
    const std::vector<T> host_b(a.rows, static_cast<T>(b));
    const auto x = upload(queue, std::vector<T>(a.rows, guess));
    SolveResult result =
        conjugate_gradients(queue, a.upload(queue), upload(queue, host_b), x, options);
    const std::vector<T> host_x = download(queue, x);
    solution.assign(host_x.begin(), host_x.end());
    long double squares = 0;
    for (const long double y : a.times(host_x)) squares += (y / b - 1) * (y / b - 1);
    truth = static_cast<double>(std::sqrt(squares / a.rows));
    EXPECT_EQ(result.history.size(), result.steps + 1);
    return result;
  }

  std::vector<double> solution;
  double truth = 0;
};
CLRT_TEST_EACH_SHAPE(SolveTest);

TEST_P(SolveTest, ConvergesAndJacobiHelps) {
  const auto a = springs(100, 3);
  const SolveResult plain = solve(a, 1, {.max_steps = 5000});
  EXPECT_EQ(plain.end, SolveEnd::converged);
  EXPECT_LE(truth, 1e-8);

  const SolveResult jacobi = solve(a, 1, {.preconditioner = Preconditioner::jacobi});
  EXPECT_EQ(jacobi.end, SolveEnd::converged);
  EXPECT_LE(truth, 1e-8);
  EXPECT_NEAR(jacobi.residual, truth, 1e-9);
  EXPECT_LT(jacobi.steps, plain.steps);
  EXPECT_DOUBLE_EQ(jacobi.history.front(), 1);
  EXPECT_GT(jacobi.history[jacobi.steps - 1], 1e-8);

  const std::vector<double> first = solution;
  EXPECT_EQ(solve(a, 1, {.preconditioner = Preconditioner::jacobi}).history, jacobi.history);
  EXPECT_EQ(solution, first);
}

TEST_P(SolveTest, WorksInFloatAndFromAGuess) {
  EXPECT_EQ(solve(springs<float>(20, 0.5), 1, {.tolerance = 1e-4}, 3.F).end, SolveEnd::converged);
  EXPECT_EQ(solve(springs<float>(20, 0.5), 1, {}).end, SolveEnd::converged);
  EXPECT_LE(truth, 1.2e-4);
}

TEST_P(SolveTest, TheScaleOfBDoesNotMatter) {
  const auto a = springs(30, 1);
  for (const double b : {1e200, 1e-200, 1e-310}) {
    EXPECT_EQ(solve(a, b).end, SolveEnd::converged);
    EXPECT_LE(truth, 1e-8);
  }
}

/// A rod with unit springs, whose ends are held at 10 and at 10 times its size by penalties.
template <class T>
class HeldRod {
 public:
  HeldRod(std::size_t size, double penalty) : a_{size, size}, b_(size) {
    for (std::size_t i = 0; i < size; ++i) {
      const bool is_end = i == 0 || i + 1 == size;
      a_.add(i, i, is_end ? 2 + penalty : 2);
      b_[i] = static_cast<T>(is_end ? penalty * exact(i) : 0);
      if (i == 0) continue;
      a_.add(i, i - 1, -1);
      a_.add(i - 1, i, -1);
    }
  }

  SolveResult solve(Queue& queue, const SolveOptions& options) {
    const auto x = upload(queue, std::vector<T>(b_.size()));
    SolveResult result =
        conjugate_gradients(queue, a_.upload(queue), upload(queue, b_), x, options);
    x_ = download(queue, x);
    return result;
  }

  double relative_error() const {
    double worst = 0;
    for (std::size_t i = 0; i < x_.size(); ++i)
      worst = std::max(worst, std::abs(x_[i] / exact(i) - 1));
    return worst;
  }

 private:
  static double exact(std::size_t node) { return 10 * static_cast<double>(node + 1); }

  Triplets<T> a_;
  std::vector<T> b_;
  std::vector<T> x_;
};

TEST_P(SolveTest, PenaltiesDoNotHideTheOtherRows) {
  for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
    for (const double penalty : {1e10, 1e16, 1e30, 1e50}) {
      HeldRod<double> rod{5 + random() % 30, penalty};
      const SolveResult result = rod.solve(queue, {.preconditioner = preconditioner});
      EXPECT_EQ(result.end, SolveEnd::converged) << penalty;
      EXPECT_LE(result.residual, 1e-8) << penalty;
      EXPECT_LE(rod.relative_error(), 1e-6) << penalty;
      EXPECT_EQ(result.history.size(), result.steps + 1);
    }
  }
  HeldRod<float> rod{5, 1e10};
  EXPECT_EQ(rod.solve(queue, {}).end, SolveEnd::converged);
  EXPECT_LE(rod.relative_error(), 1e-4);
}

TEST_P(SolveTest, AnXThatFitsOnlyTheLargeRowsHasNotConverged) {
  const SolveResult result = HeldRod<double>{5, 1e10}.solve(queue, {.max_steps = 1});
  EXPECT_EQ(result.end, SolveEnd::step_limit);
  EXPECT_LE(result.residual, 1e-8);
  // x is 10, 0, 0, 0, 50, which leaves half of each end on the row beside it.
  EXPECT_NEAR(result.scaled_residual, 0.5, 1e-6);
}

TEST_P(SolveTest, AStepLimitNeverTakesBackAToleranceThatWasMet) {
  HeldRod<double> rod{40, 1e3};
  SolveOptions options{.tolerance = 1e-3};
  const SolveResult whole = rod.solve(queue, options);
  const auto met = std::ranges::find_if(whole.history, [](double value) { return value <= 1e-3; });
  ASSERT_LT(met + 1, whole.history.end()) << "no steps were added for the scaled residual";
  for (std::uint64_t limit = met - whole.history.begin(); limit <= whole.steps; ++limit) {
    options.max_steps = limit;
    const SolveResult result = rod.solve(queue, options);
    EXPECT_LE(result.residual, 1e-3);
    EXPECT_EQ(result.converged(), result.scaled_residual <= std::sqrt(1e-3));
  }
}

TEST_P(SolveTest, NeverTakesTheRecurrencesWord) {
  const SolveResult result =
      solve(springs(200, 4), 1,
            {.tolerance = 1e-14, .max_steps = 20'000, .preconditioner = Preconditioner::jacobi});
  EXPECT_EQ(result.end, SolveEnd::stagnated);
  EXPECT_LE(std::ranges::min(result.history), 1e-14);
  EXPECT_GT(truth, 1e-14);
  EXPECT_NEAR(std::log10(result.residual), std::log10(truth), 1);
}

TEST_P(SolveTest, ANearMissStartsAgainAndConverges) {
  const auto a = springs<float>(60, 0.5).upload(queue);
  const auto b = upload(queue, std::vector(60, 1.F));
  const auto guess = upload(queue, std::vector(60, 0.F));
  conjugate_gradients(queue, a, b, guess, {.max_steps = 40});

  // Each tolerance is what the recurrence reaches in some step, so the truth is a hair to either
  // side.
  const auto history =
      conjugate_gradients(queue, a, b, duplicate(queue, guess), {.tolerance = 1e-3}).history;
  int restarts = 0;
  for (const double reached : history) {
    const double tolerance = std::max(reached * (1 + 1e-6), 5e-4);
    const SolveResult result =
        conjugate_gradients(queue, a, b, duplicate(queue, guess), {.tolerance = tolerance});
    EXPECT_EQ(result.end, SolveEnd::converged) << tolerance;
    const auto met =
        std::ranges::find_if(result.history, [&](double value) { return value <= tolerance; });
    restarts += result.history.end() - met > 1 ? 1 : 0;
  }
  EXPECT_GT(restarts, 0);
}

TEST_P(SolveTest, OverflowIsABreakdownNotAnAnswer) {
  Triplets<double> identity{2, 2};
  Triplets<double> tiny{4, 4};
  for (std::size_t i = 0; i < 2; ++i) identity.add(i, i, 1);
  for (std::size_t i = 0; i < 4; ++i) tiny.add(i, i, 1e-10);
  EXPECT_EQ(solve(identity, 1.5e308, {}, 1e308).end, SolveEnd::breakdown);
  EXPECT_EQ(solve(tiny, 1e298).breakdown, Breakdown::not_finite);
  EXPECT_EQ(solution, std::vector(4, 0.0));
}

TEST_P(SolveTest, StopsAtTheStepLimit) {
  for (const std::uint64_t limit : {0, 7}) {
    const SolveResult result = solve(springs(100, 1), 1, {.max_steps = limit});
    EXPECT_EQ(result.end, SolveEnd::step_limit);
    EXPECT_EQ(result.steps, limit);
    EXPECT_NEAR(result.residual, truth, 1e-12 * truth);
    EXPECT_NEAR(result.history.back(), truth, 1e-9 * truth);
  }
}

TEST_P(SolveTest, ProgressFollowsTheHistoryToItsEnd) {
  for (const double b : {1, 0}) {
    std::vector<std::pair<std::uint64_t, double>> reports;
    const auto note = [&](std::uint64_t steps, double residual) {
      reports.emplace_back(steps, residual);
    };
    const SolveResult result = solve(springs(30, 1), b, {.progress = note});
    ASSERT_FALSE(reports.empty());
    EXPECT_EQ(reports.back().first, result.steps);
    EXPECT_TRUE(std::ranges::is_sorted(reports, {}, [](auto report) { return report.first; }));
    for (const auto& [steps, residual] : reports) EXPECT_EQ(residual, result.history.at(steps));
  }
}

TEST_P(SolveTest, ACancelledOrTimedOutSolveLeavesItsLastStep) {
  using namespace std::chrono_literals;
  const auto a = springs(200, 4);
  const auto expect_end = [&](const SolveOptions& options, SolveEnd end) {
    const SolveResult result = solve(a, 1, options);
    EXPECT_EQ(result.end, end);
    EXPECT_NEAR(result.residual, truth, 1e-9 * truth);
    const std::vector<double> left = solution;
    solve(a, 1, {.max_steps = result.steps});
    EXPECT_EQ(left, solution);
    return result.steps;
  };
  std::atomic<bool> cancel = false;
  const auto give_up = [&](std::uint64_t steps, double) { cancel = steps >= 3; };
  EXPECT_GE(expect_end({.cancel = &cancel, .progress = give_up}, SolveEnd::cancelled), 3U);
  EXPECT_EQ(expect_end({.cancel = &cancel}, SolveEnd::cancelled), 0U);

  const auto dawdle = [](std::uint64_t, double) { std::this_thread::sleep_for(20ms); };
  expect_end({.timeout = 20ms, .progress = dawdle, .wait = Wait::sleep}, SolveEnd::timeout);
  const auto forever = std::chrono::steady_clock::duration::max();
  EXPECT_TRUE(solve(springs(10, 1), 1, {.timeout = forever}).converged());
}

TEST_P(SolveTest, AZeroBGivesAZeroX) {
  const SolveResult result = solve(springs(5, 1), 0, {}, 3.0);
  EXPECT_EQ(result.end, SolveEnd::converged);
  EXPECT_EQ(result.steps, 0U);
  EXPECT_EQ(solution, std::vector(5, 0.0));
}

TEST_P(SolveTest, AnExactSolutionIsNoBreakdown) {
  Triplets<double> a{4, 4};
  for (std::size_t i = 0; i < 4; ++i) a.add(i, i, 2);
  EXPECT_EQ(solve(a, 1, {.tolerance = 0}).end, SolveEnd::converged);
  EXPECT_EQ(solution, std::vector(4, 0.5));
}

TEST_P(SolveTest, ANanOrAnIndefiniteMatrixBreaksDownAndLeavesXFinite) {
  const auto expect_breakdown = [&](const Triplets<double>& a, double b, Breakdown cause) {
    const SolveResult result = solve(a, b);
    EXPECT_EQ(result.end, SolveEnd::breakdown);
    EXPECT_EQ(result.breakdown, cause);
    EXPECT_TRUE(std::ranges::all_of(solution, [](double x) { return std::isfinite(x); }));
  };
  expect_breakdown(springs(10, 1), NAN, Breakdown::not_finite);
  expect_breakdown({10, 10}, 1, Breakdown::curvature);
  for (const double spoiler : {double{NAN}, -3.0, -1e6}) {
    auto a = springs(10, 0);
    a.add(0, 0, spoiler);
    expect_breakdown(a, 1, std::isnan(spoiler) ? Breakdown::not_finite : Breakdown::curvature);
  }
}

TEST_P(SolveTest, BadInputIsNamed) {
  Triplets<double> a{3, 3};
  a.add(0, 0, 1);
  a.add(2, 2, 1);
  EXPECT_THAT(
      error_of<InvalidArgument>([&] { solve(a, 1, {.preconditioner = Preconditioner::jacobi}); }),
      mentions("zero in row 1"));
  EXPECT_THAT(error_of<InvalidArgument>([&] { solve(a, 1, {.tolerance = NAN}); }),
              mentions("tolerance"));
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                solve(Triplets<double>{2, 3}, 1);
              }),
              mentions("2 by 3"));
}

}  // namespace
}  // namespace clrt::test
