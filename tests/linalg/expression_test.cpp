#include <cmath>

#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

class ExpressionTest : public ShapeTest {
 protected:
  template <class T>
  std::vector<T> draw(std::size_t size) {
    std::vector<T> values(size);
    for (T& value : values) value = std::uniform_real_distribution<T>{-1, 2}(random);
    return values;
  }

  template <class T>
  T norm_of(const std::vector<T>& values) {
    const Scalar<T> norm{queue, -1};
    evaluate(queue, {set(norm, nrm2(upload(queue, values)))});
    return norm.read(queue);
  }

  template <class T>
  void check_vectors(double tolerance, std::size_t largest = 70'001) {
    for (const std::size_t size : std::vector<std::size_t>{0, 1, 1023, 1025, largest}) {
      const auto host_x = draw<T>(size + 1);
      const auto host_y = draw<T>(size + 2);
      const auto x = upload(queue, host_x).slice(1);
      const auto y = upload(queue, host_y).slice(2);
      const Scalar<T> a{queue, 3};
      const Scalar<T> xy{queue, -1};
      const Scalar<T> norm{queue, -1};
      axpy(queue, a / 2, x, y, {set(xy, dot(x, y))});
      scale(queue, -a, y, {set(norm, nrm2(y))});

      long double expected_xy = 0;
      long double squares = 0;
      const std::vector<T> result = download(queue, y);
      for (std::size_t i = 0; i < size; ++i) {
        const long double sum = host_y[i + 2] + 1.5L * host_x[i + 1];
        ASSERT_NEAR(result[i], static_cast<double>(-3 * sum), 20 * tolerance);
        expected_xy += host_x[i + 1] * sum;
        squares += 9 * sum * sum;
      }
      EXPECT_NEAR(xy.read(queue), static_cast<double>(expected_xy),
                  10 * tolerance * static_cast<double>(size));
      const auto expected_norm = static_cast<double>(std::sqrt(squares));
      EXPECT_NEAR(norm.read(queue), expected_norm, 10 * tolerance * expected_norm);
    }
  }
};
CLRT_TEST_EACH_SHAPE(ExpressionTest);

TEST_P(ExpressionTest, StatementsRunInOrderInOneLaunch) {
  const Scalar<double> a{queue, 9};
  const Scalar<double> b{queue, 2};
  const auto run = [&](double number) {
    evaluate(queue, {set(a, -(-sqrt(a) - b * number)), set(b, (a - b) / (a + number))});
  };
  run(4);
  EXPECT_EQ(a.read(queue), 11);
  EXPECT_EQ(b.read(queue), 9.0 / 15);

  const Counters before = context.counters();
  run(0);
  const Counters used = context.counters() - before;
  EXPECT_EQ(used.launches, 1U);
  EXPECT_EQ(used.compiles + used.allocations + used.uploads + used.downloads + used.host_waits, 0U);
  Queue other{context};
  EXPECT_EQ(a.read(other), std::sqrt(11.0));
}

TEST_P(ExpressionTest, AUsersKernelTakesAScalar) {
  const Scalar<float> a{queue, 4};
  Program{context, "kernel void square(global float* a) { *a *= *a; }"}.kernel("square")(queue, 1,
                                                                                         a);
  EXPECT_EQ(a.read(queue), 16);
}

TEST_P(ExpressionTest, VectorsAgreeWithTheHost) {
  check_vectors<float>(1e-6);
  check_vectors<double>(1e-15);
}

TEST_P(ExpressionTest, RunsEveryKernel) { check_vectors<float>(1e-6, 9001); }

TEST_P(ExpressionTest, TheNormIsSafeAtEveryScale) {
  for (int exponent = -1070; exponent < 1020; exponent += 19) {
    const double unit = std::ldexp(1.0, exponent);
    EXPECT_DOUBLE_EQ(norm_of<double>({3 * unit, 0, -4 * unit}), 5 * unit) << exponent;
  }
  for (int exponent = -124; exponent < 124; exponent += 3) {
    const float unit = std::ldexp(1.F, exponent);
    EXPECT_FLOAT_EQ(norm_of<float>({3 * unit, -4 * unit}), 5 * unit) << exponent;
  }
  EXPECT_NEAR(norm_of(std::vector(10'000, 1e200)), 1e202, 1e189);
  EXPECT_NEAR(norm_of(std::vector(10'000, 1e-200)), 1e-198, 1e-211);
  EXPECT_DOUBLE_EQ(norm_of<double>({1e200, 1, 1e-200}), 1e200);
  EXPECT_DOUBLE_EQ(norm_of<double>({0x3p-402, 0x4p-402}),
                   0x5p-402);  // one each side of a threshold
  EXPECT_TRUE(std::isnan(norm_of<double>({1e200, NAN})));
  EXPECT_EQ(norm_of<double>({1, -INFINITY}), INFINITY);
}

TEST_P(ExpressionTest, SumsRepeatBitForBit) {
  const auto host = draw<float>(5'000'000);  // more tiles than there are groups
  const auto x = upload(queue, host);
  const Buffer<float> sums{queue, 5};
  for (std::size_t i = 0; i < sums.size(); ++i) evaluate(queue, {set(sums.slice(i, 1), dot(x, x))});
  const std::vector<float> results = download(queue, sums);
  EXPECT_THAT(results, testing::Each(results[0]));
  double expected = 0;
  for (const double value : host) expected += value * value;
  EXPECT_NEAR(results[0], expected, 1e-5 * expected);
}

TEST_P(ExpressionTest, AComparisonStopsALoopAndLaterStepsDoNothing) {
  const auto x = upload(queue, std::vector(3000, 1.0));
  const Scalar<double> halvings{queue};
  const LoopResult result = run_until(queue, 1000, [&](Step) {
    scale(queue, 0.5, x, {stop_if(nrm2(x) < 1e-3)});
    evaluate(queue, {set(halvings, halvings + 1)});
  });
  EXPECT_EQ(result.steps, 16U);  // sqrt(3000) / 2^16 is the first below 0.001
  EXPECT_EQ(halvings.read(queue), 16);
  EXPECT_EQ(download(queue, x), std::vector(3000, 0x1p-16));
}

TEST_P(ExpressionTest, EachComparisonMeansWhatItDoesOnTheHost) {
  const Scalar<float> one{queue, 1};
  const auto holds = [&](const Condition& condition) {
    return run_until(queue, 1, [&](Step) { evaluate(queue, {stop_if(condition)}); }).stopped();
  };
  for (const double other : {0.0, 1.0, 2.0, double{NAN}}) {
    EXPECT_EQ(holds(one < other), 1 < other);
    EXPECT_EQ(holds(one <= other), 1 <= other);
    EXPECT_EQ(holds(one >= other), 1 >= other);
    EXPECT_EQ(holds(!(one > other)), !(1 > other));
  }
}

TEST_P(ExpressionTest, MisuseIsRefusedBeforeAnythingChanges) {
  const auto x = upload(queue, counting<double>(4));
  const Scalar<double> a{queue};
  const Scalar<float> narrow{queue};
  const auto refusal = [](const auto& call) { return error_of<InvalidArgument>(call); };
  EXPECT_THAT(refusal([&] { scale(queue, narrow, x); }), mentions("scale", "float and double"));
  EXPECT_THAT(refusal([&] { scale(queue, nrm2(x), x); }), mentions("coefficient"));
  EXPECT_THAT(refusal([&] { scale(queue, 2, x, {stop_if(a > 0)}); }), mentions("outside a loop"));
  EXPECT_THAT(refusal([&] { scale(queue, 2, x, {set(x, a)}); }), mentions("not 4"));
  EXPECT_THAT(refusal([&] { axpy(queue, 2, x.slice(1), x); }), mentions("4 and 3"));
  EXPECT_THAT(refusal([&] { axpy(queue, 2, x.slice(1), x.slice(0, 3)); }), mentions("overlaps"));
  const Expression norm = nrm2(x);
  EXPECT_THAT(refusal([&] { evaluate(queue, {set(a, norm + norm + norm + norm + norm)}); }),
              mentions("at most 12"));
  EXPECT_EQ(download(queue, x), counting<double>(4));
}

TEST_P(ExpressionTest, AnOperandThatHasBeenMovedFromIsRefused) {
  const Scalar<float> a{queue, 1};
  std::vector<Expression> gone{a + 1};
  evaluate(queue, {set(a, std::move(gone[0]))});
  const auto refusal = [](const auto& call) { return error_of<InvalidArgument>(call); };
  EXPECT_THAT(refusal([&] { evaluate(queue, {set(a, gone[0])}); }), mentions("moved from"));
  EXPECT_THAT(refusal([&] { scale(queue, 2 * gone[0], a); }), mentions("moved from"));
  EXPECT_THAT(refusal([&] { scale(queue, gone[0], a); }), mentions("moved from"));
  EXPECT_EQ(a.read(queue), 2);
}

TEST_P(ExpressionTest, WithoutFp64FloatWorksAndDoubleFailsClearly) {
  detail::profile_of(context).fp64 = false;
  EXPECT_FLOAT_EQ(norm_of<float>({3, 4}), 5);
  EXPECT_THAT(error_of<Unsupported>([&] { norm_of<double>({3, 4}); }), mentions("cl_khr_fp64"));
}

}  // namespace
}  // namespace clrt::test
