#include <cmath>

#include "linalg/triplets.hpp"

namespace clrt::test {
namespace {

using Dense = std::vector<std::vector<double>>;

class BiCgStabTest : public DeviceTest {
 protected:
  static Triplets<double> sparse(const Dense& rows) {
    Triplets<double> a{rows.size(), rows.size()};
    for (std::size_t i = 0; i < a.rows; ++i) {
      for (std::size_t j = 0; j < a.rows; ++j) a.add(i, j, rows[i][j]);
    }
    return a;
  }

  /// Unsymmetric, with a dominant diagonal, and with rows whose scales span `decades`.
  Triplets<double> random_matrix(std::size_t size, double decades) {
    Triplets<double> a{size, size};
    for (std::size_t row = 0; row < size; ++row) {
      const double scale = std::pow(10, decades * uniform());
      a.add(row, row, 4.2 * scale);
      for (int i = 0; i < 4; ++i) a.add(row, random() % size, -uniform() * scale);
    }
    return a;
  }

  double uniform() { return std::uniform_real_distribution{}(random); }

  SolveResult solve(const Triplets<double>& a, const std::vector<double>& b,
                    const SolveOptions& options = {}) {
    const auto x = upload(queue, std::vector<double>(a.rows));
    SolveResult result = bicgstab(queue, a.upload(queue), upload(queue, b), x, options);
    solution = download(queue, x);
    EXPECT_EQ(result.history.size(), result.steps + 1);
    EXPECT_EQ(result.end == SolveEnd::breakdown, result.breakdown != Breakdown::none);
    return result;
  }

  /// Solves for the b of a random x, and checks that this x is found.
  SolveResult recover(const Triplets<double>& a, const SolveOptions& options, double unit = 1) {
    std::vector<double> x(a.rows);
    for (double& value : x) value = (1 + uniform()) * unit;
    const std::vector<long double> b = a.times(x);
    SolveResult result = solve(a, {b.begin(), b.end()}, options);
    EXPECT_EQ(result.end, SolveEnd::converged);
    EXPECT_THAT(solution, testing::Pointwise(testing::DoubleNear(1e-4 * unit), x));
    return result;
  }

  const SolveOptions jacobi{.preconditioner = Preconditioner::jacobi};
  std::vector<double> solution;
};

TEST_F(BiCgStabTest, RecoversRandomSolutionsAndJacobiHelps) {
  for (int round = 0; round < 5; ++round) {
    const auto a = random_matrix(50 + random() % 1500, 1.5);
    const SolveResult result = recover(a, jacobi);
    EXPECT_LT(result.steps, recover(a, {}).steps);
    EXPECT_NEAR(result.history.back(), result.residual, 1e-3 * result.residual);
  }
}

TEST_F(BiCgStabTest, NeitherTheScaleOfBNorThatOfTheRowsMatters) {
  for (const double unit : {1e200, 1e-200}) recover(random_matrix(40, 0), {}, unit);
  recover(random_matrix(40, 60), jacobi);
}

TEST_F(BiCgStabTest, AnExactHalfStepIsNoBreakdown) {
  const SolveResult result = solve(sparse({{1, 0}, {0, 1}}), {0, 4});
  EXPECT_EQ(result.end, SolveEnd::converged);
  EXPECT_EQ(result.steps, 1U);
  EXPECT_EQ(solution, (std::vector{0., 4.}));
}

// Every value in these is a small binary fraction, so the zeros are exact.
TEST_F(BiCgStabTest, ABreakdownIsNamedAndLeavesXFinite) {
  const auto breakdown_of = [&](const Dense& a, const std::vector<double>& b) {
    const Breakdown cause = solve(sparse(a), b).breakdown;
    EXPECT_TRUE(std::ranges::all_of(solution, [](double x) { return std::isfinite(x); }));
    return cause;
  };
  EXPECT_EQ(breakdown_of({{0, 1}, {-1, 0}}, {1, 0}), Breakdown::alpha);
  EXPECT_EQ(breakdown_of({{1, 1}, {-1, 0}}, {1, 0}), Breakdown::omega);
  // Here rho is 0 after one step too, and a fresh start gets past that.
  EXPECT_EQ(breakdown_of({{1, 0, 0}, {2, 1, 1}, {0, 1, -1}}, {1, 0, 0}), Breakdown::none);
  EXPECT_THAT(solution, testing::Pointwise(testing::DoubleNear(1e-7), {1., -1., -1.}));
  EXPECT_EQ(breakdown_of({{1, 0, 0}, {-1, 1, 0}, {-1, 0, 0}}, {1, 0, 0}), Breakdown::rho);
  EXPECT_EQ(breakdown_of({{1, 0}, {NAN, 1}}, {1, 1}), Breakdown::not_finite);
  EXPECT_EQ(breakdown_of({{1e-10, 0}, {0, 1e-10}}, {1e300, 0}), Breakdown::not_finite);
}

TEST_F(BiCgStabTest, JacobiTakesTheDiagonalAsItIsNow) {
  const auto values = upload(queue, std::vector{1., 1., 1., 4.});
  const auto a = CsrMatrix<double>::over(queue, 2, 2, upload(queue, std::vector{0, 3, 4}),
                                         upload(queue, std::vector{0, 1, 0, 1}), values);
  const auto b = upload(queue, std::vector{4., 8.});
  const auto x = upload(queue, std::vector{0., 0.});
  EXPECT_TRUE(bicgstab(queue, a, b, x, jacobi).converged());
  EXPECT_THAT(download(queue, x), testing::Pointwise(testing::DoubleNear(1e-7), {1., 2.}));
  upload(queue, std::vector{1., 1., -1., 4.}, values);
  EXPECT_THAT(error_of<InvalidArgument>([&] { bicgstab(queue, a, b, x, jacobi); }),
              mentions("zero in row 0"));
}

}  // namespace
}  // namespace clrt::test
