#include <cmath>

#include "c_api/fixture.hpp"
#include "c_api/linalg/statements.hpp"
#include "linalg/postfix.hpp"

namespace clrt::test {
namespace {

using ClrtTerms = std::vector<clrt_term>;

class CSolverTest : public CApiTest {
 protected:
  static constexpr int size = 40;

  ~CSolverTest() override { clrt_matrix_release(matrix); }

  /// CSR arrays, from 1, of a band with these entries.
  void make_band(double below, double diagonal, double above) {
    for (int row = 0; row < size; ++row) {
      for (int column = std::max(row - 1, 0); column < std::min(row + 2, size); ++column) {
        columns.push_back(column + 1);
        values.push_back(column < row ? below : column == row ? diagonal + row : above);
      }
      offsets.push_back(std::ssize(values) + 1);
    }
  }

  clrt_status from_csr(int base = 1) {
    return clrt_matrix_from_csr(queue, size, size, {offsets.data(), offsets.size(), CLRT_INT64},
                                {columns.data(), columns.size(), CLRT_INT64},
                                {values.data(), values.size(), CLRT_FLOAT64}, base, &matrix);
  }

  std::vector<double> times(const std::vector<double>& x) const {
    std::vector<double> y(size);
    for (int row = 0; row < size; ++row) {
      for (auto entry = offsets[row] - 1; entry < offsets[row + 1] - 1; ++entry) {
        y[row] += values[entry] * x[columns[entry] - 1];
      }
    }
    return y;
  }

  clrt_buffer* zeros() { return put(CLRT_FLOAT64, std::vector<double>(size)); }
  auto is_near_truth() const { return testing::Pointwise(testing::DoubleNear(1e-8), truth); }

  const std::vector<double> truth = counting<double>(size);
  std::vector<std::int64_t> offsets{1};
  std::vector<std::int64_t> columns;
  std::vector<double> values;
  clrt_matrix* matrix = nullptr;
  clrt_solve_result result{};
};

TEST_F(CSolverTest, ConjugateGradientsTakesEachOption) {
  make_band(-1, 3, -1);
  ok(from_csr());
  const clrt_buffer* b = put(CLRT_FLOAT64, times(truth));
  std::vector<double> history(3, -1);
  clrt_solve_options options{.struct_size = sizeof options,
                             .tolerance = 1e-13,
                             .history = history.data(),
                             .history_size = 2};
  const auto solve = [&] {
    return clrt_conjugate_gradients(queue, matrix, b, zeros(), &result, &options);
  };
  ok(solve());
  EXPECT_THAT(get<double>(buffers.back()), is_near_truth());
  EXPECT_TRUE(result.end == CLRT_SOLVE_CONVERGED && result.residual <= 1e-13);
  EXPECT_THAT(history, testing::ElementsAre(testing::DoubleEq(1), testing::Lt(0.5), -1));

  options.max_steps = 2;
  ok(solve());
  EXPECT_TRUE(result.end == CLRT_SOLVE_STEP_LIMIT && result.steps == 2);
  options.max_steps = 0;
  options.user = &history;
  options.progress = [](std::uint64_t, double residual, void* user) {
    static_cast<std::vector<double>*>(user)->back() = residual;
    return 1;
  };
  ok(solve());
  EXPECT_TRUE(result.end == CLRT_SOLVE_CANCELLED && history.back() > 0);
  options.preconditioner = 2;
  EXPECT_THAT(refusal(solve()), mentions("2 is no clrt_preconditioner"));
}

TEST_F(CSolverTest, BicgstabSeesNewValuesOfAMatrixOverBuffers) {
  make_band(-2, 5, 1);
  clrt_buffer* entries = put(CLRT_FLOAT64, std::vector<double>(values.size(), NAN));
  ok(clrt_matrix_over(queue, size, size, put(CLRT_INT64, offsets), put(CLRT_INT64, columns),
                      entries, 1, &matrix));
  const clrt_buffer* b = put(CLRT_FLOAT64, times(truth));
  const clrt_solve_options options{.struct_size = sizeof options, .tolerance = 1e-13};
  ok(clrt_bicgstab(queue, matrix, b, zeros(), &result, &options));
  EXPECT_EQ(result.end, CLRT_SOLVE_BREAKDOWN);
  EXPECT_EQ(result.breakdown, CLRT_BREAKDOWN_NOT_FINITE);

  ok(clrt_upload(queue, values.data(), values.size(), entries));
  ok(clrt_bicgstab(queue, matrix, b, zeros(), &result, &options));
  EXPECT_THAT(get<double>(buffers.back()), is_near_truth());
}

TEST_F(CSolverTest, EachTermIsItsCppNamesake) {
  const clrt_buffer* one = put(CLRT_FLOAT64, counting<double>(1));
  const clrt_buffer* many = zeros();
  const View<double> scalar{one->view};
  const View<double> x{many->view};
  const auto expect = [](const ClrtTerms& terms, const Statement& expected) {
    const auto is_same = [](const detail::Term& a, const detail::Term& b) {
      const auto symbol = [](const char* text) { return std::string{text != nullptr ? text : ""}; };
      return a.kind == b.kind && symbol(a.symbol) == symbol(b.symbol) && a.value == b.value &&
             a.view.allocation == b.view.allocation && a.per_element == b.per_element;
    };
    const std::vector<Statement> made = c_api::statements_of(terms.data(), terms.size());
    EXPECT_TRUE(std::ranges::equal(detail::Postfix::terms(made.at(0)),
                                   detail::Postfix::terms(expected), is_same));
  };
  const clrt_term n = CLRT_NUMBER(2);
  const clrt_term v = CLRT_VECTOR(many);
  expect({CLRT_APPLY("assign", v,
                     CLRT_APPLY("/", CLRT_APPLY("-", CLRT_APPLY("+", v, n), CLRT_APPLY("*", n, v)),
                                CLRT_APPLY("negate", CLRT_APPLY("sqrt", CLRT_APPLY("abs", v)))))},
         assign(x, (x + 2 - 2 * x) / -sqrt(abs(x))));
  expect({CLRT_APPLY("set", CLRT_SCALAR(one),
                     CLRT_APPLY("where", CLRT_APPLY("==", n, CLRT_APPLY("nrm2", v)),
                                CLRT_APPLY("min", n, CLRT_APPLY("dot", v, v)),
                                CLRT_APPLY("max", CLRT_NUMBER(3), n)))},
         set(scalar, where(2 == nrm2(x), clrt::min(2, dot(x, x)), clrt::max(3, 2))));
  expect(
      {CLRT_APPLY("stop_if",
                  CLRT_APPLY("||", CLRT_APPLY("&&", CLRT_APPLY("<", v, n), CLRT_APPLY("<=", v, n)),
                             CLRT_APPLY("&&", CLRT_APPLY(">", v, n), CLRT_APPLY(">=", v, n))))},
      stop_if((x < 2 && x <= 2) || (x > 2 && x >= 2)));
  expect({CLRT_APPLY("stop_if", CLRT_APPLY("!", CLRT_APPLY("!=", v, n)))}, stop_if(!(x != 2)));
}

TEST_F(CSolverTest, WrongTermsAndTypesAreNamed) {
  const clrt_buffer* x = zeros();
  clrt_buffer* integers = put(CLRT_INT64, counting<std::int64_t>(size));
  const clrt_term n = CLRT_NUMBER(2);
  const auto refused = [&](const ClrtTerms& terms) {
    return refusal(clrt_evaluate(queue, terms.data(), terms.size()));
  };
  EXPECT_THAT(refused({n}), mentions("no statement uses"));
  EXPECT_THAT(refused({CLRT_APPLY("+", n)}), mentions("'+' has too few"));
  EXPECT_THAT(refused({CLRT_APPLY("exp", n)}), mentions("'exp'"));
  EXPECT_THAT(refused({CLRT_APPLY("stop_if", n)}), mentions("needs a condition"));
  EXPECT_THAT(refused({CLRT_APPLY("abs", CLRT_APPLY("<", n, n))}), mentions("needs a value"));
  EXPECT_THAT(refused({CLRT_APPLY("set", n, n)}), mentions("to write"));
  EXPECT_THAT(refused({CLRT_APPLY("set", CLRT_SCALAR(nullptr), n)}), mentions("'scalar' is null"));
  EXPECT_THAT(refused({CLRT_APPLY("set", CLRT_SCALAR(x), n)}), mentions("one element, not 40"));
  EXPECT_THAT(refused({CLRT_APPLY("assign", CLRT_VECTOR(integers), n)}), mentions("int64"));
  EXPECT_THAT(refused(ClrtTerms(10'001, n)), mentions("10000 terms"));

  make_band(1, 1, 1);
  EXPECT_THAT(refusal(from_csr(2)), mentions("2 is no base"));
  EXPECT_THAT(refusal(from_csr(0)), mentions("row_offsets"));
  EXPECT_THAT(refusal(clrt_matrix_over(queue, 1, 1, integers, x, x, 0, &matrix)),
              mentions("not int64 and float64"));
  ok(from_csr());
  EXPECT_THAT(refusal(clrt_multiply(queue, matrix, x, integers, nullptr, 0)),
              mentions("'y' is int64", "float64"));
}

}  // namespace
}  // namespace clrt::test
