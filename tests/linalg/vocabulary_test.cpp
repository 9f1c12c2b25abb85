#include <cmath>

#include "linalg/triplets.hpp"

namespace clrt::test {
namespace {

using testing::NanSensitiveDoubleEq;

std::string refusal_of(const std::function<void()>& call) {
  return error_of<InvalidArgument>(call);
}

using VocabularyTest = DeviceTest;

TEST_F(VocabularyTest, ScalarFunctionsMeanWhatTheyDoOnTheHost) {
  const auto flag = [](Condition condition) { return where(std::move(condition), 1, 0); };
  const std::vector<double> samples{-2, 0, 3, NAN, INFINITY};
  for (const double a : samples) {
    for (const double b : samples) {
      const Scalar<double> x{queue, a};
      const View<double> y = upload(queue, std::vector{9., b}).slice(1);
      const std::vector<std::pair<Expression, double>> cases{
          {abs(x), std::abs(a)},
          {min(x, y), std::fmin(a, b)},
          {max(x, y), std::fmax(a, b)},
          {flag(x == y), a == b},
          {flag(x != y), a != b},
          {flag(x < 1 && y > 1), a < 1 && b > 1},
          {flag(x < 1 || !(y > 1)), a < 1 || !(b > 1)},
          {where(y != 0, x / y, 7), b != 0 ? a / b : 7},
          {where(x > 5, y, y), b}};
      const Buffer<double> results{queue, cases.size()};
      std::vector<Statement> statements;
      statements.reserve(cases.size());
      for (const auto& [expression, expected] : cases) {
        statements.push_back(set(results.slice(statements.size(), 1), expression));
      }
      evaluate(queue, statements);
      const std::vector<double> found = download(queue, results);
      for (std::size_t i = 0; i < cases.size(); ++i) {
        EXPECT_THAT(found[i], NanSensitiveDoubleEq(cases[i].second)) << i << ": " << a << ' ' << b;
      }
    }
  }
}

TEST_F(VocabularyTest, AxpbyIgnoresYWhereBIsZero) {
  const auto x = upload(queue, std::vector{1., 2.});
  const auto y = upload(queue, std::vector<double>{NAN, INFINITY});
  axpby(queue, 3, x, 0, y);
  EXPECT_EQ(download(queue, y), (std::vector{3., 6.}));
  axpby(queue, 10, x, -1, y);
  EXPECT_EQ(download(queue, y), (std::vector{7., 14.}));
}

TEST_F(VocabularyTest, WhatOnePassCannotDoIsRefusedBeforeAnythingChanges) {
  const auto x = upload(queue, counting<double>(4));
  const auto y = upload(queue, counting<double>(4));
  const Scalar<double> a{queue};
  const auto refusal = [&](StatementSpan statements) {
    return refusal_of([&] { evaluate(queue, statements); });
  };
  EXPECT_THAT(refusal({set(a, nrm2(x)), assign(x, x / a)}), mentions("same call", "two calls"));
  EXPECT_THAT(refusal({set(a, 1), set(a, nrm2(a * x))}), mentions("same call"));
  EXPECT_THAT(refusal({set(a, x.slice(0, 1)), assign(x, 0)}), mentions("as a scalar"));
  EXPECT_THAT(refusal({set(a, x + 1)}), mentions("one element, not 4"));
  EXPECT_THAT(refusal({assign(x.slice(1), y)}), mentions("4 and 3"));
  EXPECT_THAT(refusal({assign(x.slice(1), x.slice(0, 3))}), mentions("partly overlaps"));
  EXPECT_THAT(refusal(std::vector(9, assign(x, 1))), mentions("at most 8"));
  EXPECT_THAT(refusal(std::vector(5000, set(a, 1))), mentions("too many operands"));
  EXPECT_THAT(refusal(std::vector(6000, set(a, a))), mentions("10000 terms"));
  EXPECT_THAT(refusal_of([&] { scale(queue, x.slice(0, 1), x); }), mentions("coefficient"));
  EXPECT_THAT(refusal_of([&] { (void)assign(x, x / nrm2(x)); }), mentions("assign", "reduction"));
  EXPECT_THAT(refusal_of([&] { (void)dot(a, 1); }), mentions("dot", "no vector"));
  const auto matrix = Triplets<double>{4, 4}.upload(queue);
  EXPECT_THAT(refusal_of([&] { multiply(queue, matrix, x, y, {assign(x, y)}); }),
              mentions("assign to x"));
  EXPECT_EQ(download(queue, x), counting<double>(4));
  EXPECT_EQ(download(queue, y), counting<double>(4));
}

TEST_F(VocabularyTest, ADotProductTakesEachSideWhole) {
  const auto x = upload(queue, std::vector{1., 2., 3.});
  const Buffer<double> sums{queue, 2};
  evaluate(queue, {set(sums.slice(0, 1), dot(x, x - 1)),
                   set(sums.slice(1, 1), dot(where(x > 1, x, 0), x + 1))});
  EXPECT_EQ(download(queue, sums), (std::vector{0. + 2 + 6, 0. + 6 + 12}));
}

TEST_F(VocabularyTest, AMatrixOverDeviceArraysFollowsItsValues) {
  const auto draw = [&] { return static_cast<double>(random() % 5) - 2; };
  for (const std::size_t longest : {0, 5, 128, 129, 20'000}) {  // up to three levels
    Triplets<double> host{1 + random() % 300, 1 + random() % 300};
    std::vector<std::int64_t> offsets{1};
    std::vector<std::int16_t> columns;
    for (std::size_t row = 0; row < host.rows; ++row) {
      const std::size_t length = row == host.rows / 2 ? longest : random() % (longest % 200 + 1);
      for (std::size_t i = 0; i < length; ++i) {
        host.add(row, random() % host.columns, 0);
        columns.push_back(static_cast<std::int16_t>(host.column_indices.back() + 1));
      }
      offsets.push_back(std::ssize(columns) + 1);
    }
    const View<double> values = Buffer<double>{queue, columns.size() + 3}.slice(3);
    const auto a = CsrMatrix<double>::over(queue, host.rows, host.columns, upload(queue, offsets),
                                           upload(queue, columns), values, IndexBase::one);
    std::vector<double> x(host.columns);
    const Buffer<double> y{queue, host.rows};
    for (int round = 0; round < 2; ++round) {
      std::ranges::generate(host.values, draw);
      std::ranges::generate(x, draw);
      upload(queue, host.values, values);
      multiply(queue, a, upload(queue, x), y);
      EXPECT_TRUE(std::ranges::equal(download(queue, y), host.times(x))) << longest;
    }
  }
}

TEST_F(VocabularyTest, DeviceArraysAreCheckedAsTheHostsAre) {
  const auto values = upload(queue, std::vector{1., 2.});
  const auto over = [&](const std::vector<int>& offsets, const std::vector<int>& columns) {
    return CsrMatrix<double>::over(queue, 2, 2, upload(queue, offsets), upload(queue, columns),
                                   values);
  };
  EXPECT_THAT(refusal_of([&] { over({0, 1, 2}, {0, 2}); }), mentions("column_indices[1] is 2"));
  EXPECT_THAT(refusal_of([&] { over({0, 2, 1}, {0, 1}); }), mentions("row_offsets[2]"));
  EXPECT_THAT(refusal_of([&] { over({0, 1, 2}, {0}); }), mentions("1 elements instead of 2"));
  const Buffer<double> x{queue, 2};
  EXPECT_THAT(refusal_of([&] {
                multiply(queue, over({0, 1, 2}, {0, 1}), x, values);
              }),
              mentions("overlaps the matrix's values"));
}

using AssignTest = ShapeTest;
CLRT_TEST_EACH_SHAPE(AssignTest);

// Small whole numbers, so that all arithmetic is exact.
TEST_P(AssignTest, EveryKernelSeesWhatEarlierStatementsAssigned) {
  for (const std::size_t size : {1, 1025, 2500}) {
    std::vector<double> host_x(size);
    std::vector<double> host_y(size);
    for (double& value : host_x) value = static_cast<double>(random() % 9) - 4;
    for (double& value : host_y) value = static_cast<double>(random() % 9) - 4;
    const auto x = upload(queue, host_x);
    const auto y = upload(queue, host_y);
    const Scalar<double> a{queue, 3};
    const Scalar<double> total{queue};
    evaluate(queue, {set(total, dot(x - y, 1)), assign(x, max(x, a * y)),
                     assign(y, where(x > 0, x + y, -abs(y))), set(a, dot(x, y * y) + a)});

    double expected_total = 0;
    double expected_a = 3;
    for (std::size_t i = 0; i < size; ++i) {
      expected_total += host_x[i] - host_y[i];
      host_x[i] = std::max(host_x[i], 3 * host_y[i]);
      host_y[i] = host_x[i] > 0 ? host_x[i] + host_y[i] : -std::abs(host_y[i]);
      expected_a += host_x[i] * host_y[i] * host_y[i];
    }
    EXPECT_EQ(download(queue, x), host_x);
    EXPECT_EQ(download(queue, y), host_y);
    EXPECT_EQ(total.read(queue), expected_total);
    EXPECT_EQ(a.read(queue), expected_a);
  }
}

}  // namespace
}  // namespace clrt::test
