#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <random>
#include <sstream>
#include <vector>

#include "tool/tool_test.hpp"

namespace clrt::test {
namespace {

using Vector = std::vector<double>;
using Dense = std::vector<Vector>;

const std::string symmetric = "%%MatrixMarket matrix coordinate real symmetric\n";
const std::string array = "%%MatrixMarket matrix array real general\n";

/// Diagonally dominant, and so positive definite.
Dense random_matrix(std::size_t size, std::mt19937& random) {
  std::uniform_real_distribution value{-1.0, 1.0};
  Dense a(size, Vector(size));
  for (std::size_t row = 0; row < size; ++row) {
    a[row][row] = 1;
    for (std::size_t column = 0; column < row; ++column) {
      if (random() % 4 != 0) continue;
      a[row][column] = a[column][row] = value(random);
      a[row][row] += std::abs(a[row][column]);
      a[column][column] += std::abs(a[row][column]);
    }
  }
  return a;
}

/// Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
Vector eliminate(Dense a, Vector b) {
  for (std::size_t pivot = 0; pivot < b.size(); ++pivot) {
    for (std::size_t row = 0; row < b.size(); ++row) {
      if (row == pivot) continue;
      const double factor = a[row][pivot] / a[pivot][pivot];
      for (std::size_t column = 0; column < b.size(); ++column) {
        a[row][column] -= factor * a[pivot][column];
      }
      b[row] -= factor * b[pivot];
    }
  }
  for (std::size_t row = 0; row < b.size(); ++row) b[row] /= a[row][row];
  return b;
}

std::string array_file(const Dense& columns) {
  std::ostringstream text;
  text << array << columns[0].size() << ' ' << columns.size() << '\n' << std::setprecision(17);
  for (const Vector& column : columns) {
    for (const double value : column) text << value << '\n';
  }
  return text.str();
}

void expect_solution(const std::string& file, const Vector& expected, double margin) {
  const std::string header = array + std::to_string(expected.size()) + " 1\n";
  ASSERT_TRUE(file.starts_with(header)) << file;
  std::istringstream values{file.substr(header.size())};
  double value = 0;
  for (const double wanted : expected) {
    ASSERT_TRUE(values >> value);
    EXPECT_NEAR(value, wanted, margin);
  }
  EXPECT_FALSE(values >> value);
}

double reported(const Outcome& outcome, const std::string& label) {
  return std::stod(outcome.err.substr(outcome.err.find('\n' + label + ':') + label.size() + 2));
}

class Solve : public ToolTest {
 protected:
  Outcome solve(const std::string& matrix, const std::string& options = "") const {
    files.write("a.mtx", matrix);
    return shell("clrt solve a.mtx " + options);
  }

  /// The history has a row for the start, and one for each step.
  void expect_history(const Outcome& outcome) const {
    const std::string history = files.read("h.csv");
    const std::string start = "step,relative_residual\n0,";
    ASSERT_TRUE(history.starts_with(start)) << history;
    EXPECT_DOUBLE_EQ(std::stod(history.substr(start.size())), 1);
    EXPECT_EQ(history.find("\n1,"), history.find('\n', start.size())) << history;
    EXPECT_EQ(std::count(history.begin(), history.end(), '\n'), reported(outcome, "steps") + 2);
  }

  std::mt19937 random{7};
};

TEST_F(Solve, TheSampleSolvesForOnesAndReports) {
  const Outcome outcome = shell("clrt solve '" CLRT_SAMPLE_DIR "/heated_plate.mtx' --trace t.json");
  ASSERT_EQ(outcome.status, 0) << outcome;
  Dense plate(9, Vector(9));
  for (std::size_t cell = 0; cell < 9; ++cell) {
    plate[cell][cell] = 3;
    if (cell % 3 > 0) plate[cell][cell - 1] = plate[cell - 1][cell] = -1;
    if (cell >= 3) plate[cell][cell - 3] = plate[cell - 3][cell] = -0.5;
  }
  const Vector x = eliminate(plate, Vector(9, 1));
  expect_solution(outcome.out, x, 1e-7);

  EXPECT_TRUE(outcome.err.starts_with("device: ")) << outcome;
  EXPECT_TRUE(contains(outcome.err, "9 rows, 33 entries\n"));
  EXPECT_LE(reported(outcome, "residual"), 1e-8);
  EXPECT_NEAR(reported(outcome, "norm of x"),
              std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0)), 1e-7);
  EXPECT_TRUE(contains(files.read("t.json"), "\"dur\""));
}

TEST_F(Solve, RandomSystemsAgreeWithElimination) {
  for (const std::string options : {"--rhs b.mtx", "--no-jacobi --rhs - < b.mtx"}) {
    const Dense a = random_matrix(20 + random() % 60, random);
    Vector b(a.size());
    for (double& value : b) value = std::normal_distribution{}(random);
    files.write("b.mtx", array_file({b}));

    const Outcome outcome = solve(array_file(a), "--tol 1e-13 -o x.mtx --history h.csv " + options);
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_EQ(outcome.out, "");
    expect_solution(files.read("x.mtx"), eliminate(a, b), 1e-11);
    expect_history(outcome);
  }
}

TEST_F(Solve, BiCgStabTakesWhatIsNotSymmetricAndNamesItsBreakdown) {
  Dense a = random_matrix(40, random);
  Dense columns = a;
  for (std::size_t row = 0; row < a.size(); ++row) {
    for (std::size_t column = 0; column < row; ++column)
      columns[column][row] = a[row][column] /= -2;
  }
  EXPECT_TRUE(contains(solve(array_file(columns)).err, "--method bicgstab"));
  const Outcome outcome =
      solve(array_file(columns), "--method bicgstab --tol 1e-13 --history h.csv");
  ASSERT_EQ(outcome.status, 0) << outcome;
  expect_solution(outcome.out, eliminate(a, Vector(a.size(), 1)), 1e-11);
  expect_history(outcome);

  const std::string turn = array_file({{0, -1}, {1, 0}});
  EXPECT_TRUE(contains(solve(turn, "--method bicgstab").err, "zero in row 1, so the Jacobi"));
  const Outcome broken = solve(turn, "--method bicgstab --no-jacobi");
  EXPECT_EQ(broken.status, 1);
  EXPECT_TRUE(contains(broken.err, "breakdown; BiCGStab's alpha"));
}

TEST_F(Solve, JacobiIsOnUnlessTurnedOff) {
  const std::string diagonal = symmetric + "3 3 3\n1 1 1\n2 2 2\n3 3 4\n";
  EXPECT_EQ(reported(solve(diagonal), "steps"), 1);
  EXPECT_EQ(reported(solve(diagonal, "--no-jacobi"), "steps"), 3);
}

TEST_F(Solve, AFailureKeepsTheOldXAndWritesTheHistory) {
  files.write("x.mtx", "old");
  const Outcome outcome =
      solve(array_file(random_matrix(30, random)), "--max-iter 2 -o x.mtx --history h.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "clrt: not converged after 2 steps: at the step limit"));
  expect_history(outcome);
  EXPECT_EQ(files.read("x.mtx"), "old");
  EXPECT_EQ(files.list(), (std::vector<std::string>{"a.mtx", "h.csv", "x.mtx"}));
}

TEST_F(Solve, StagnationAndBreakdownAreToldApartAndPrintNoX) {
  const std::pair<Outcome, std::string> cases[] = {
      {solve(array_file(random_matrix(30, random)), "--tol 1e-20"), "stagnate"},
      {solve(symmetric + "2 2 2\n1 1 1\n2 2 -1\n", "--no-jacobi"), "not positive definite"},
  };
  for (const auto& [outcome, reason] : cases) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(contains(outcome.err, reason));
  }
}

const std::string held_rod = symmetric +
                             "5 5 9\n1 1 10000000002\n2 2 2\n3 3 2\n4 4 2\n5 5 10000000002\n"
                             "2 1 -1\n3 2 -1\n4 3 -1\n5 4 -1\n";

TEST_F(Solve, ARodHeldByPenaltiesIsSolvedOrDoubted) {
  files.write("b.mtx", array_file({{1e11, 0, 0, 0, 5e11}}));
  for (const std::string options : {"--rhs b.mtx", "--rhs b.mtx --no-jacobi"}) {
    const Outcome outcome = solve(held_rod, options);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_FALSE(contains(outcome.err, "warning"));
    expect_solution(outcome.out, {10, 20, 30, 40, 50}, 1e-6);
  }
  const Outcome cut_short = solve(held_rod, "--rhs b.mtx --max-iter 1");
  EXPECT_EQ(cut_short.status, 0);
  EXPECT_TRUE(contains(cut_short.err, "warning: x may be far from the solution"));
  EXPECT_TRUE(contains(cut_short.err, "is 5.00e-01; raise --max-iter\n"));
}

TEST_F(Solve, RandomSystemsWithPenaltiesAgreeWithElimination) {
  for (const double penalty : {1e6, 1e12, 1e30}) {
    Dense a = random_matrix(20 + random() % 40, random);
    Vector b(a.size());
    for (std::size_t row = 0; row < b.size(); ++row) {
      b[row] = std::normal_distribution{}(random);
      if (row % 7 != 0) continue;
      a[row][row] += penalty;
      b[row] *= penalty;
    }
    files.write("b.mtx", array_file({b}));
    expect_solution(solve(array_file(a), "--rhs b.mtx").out, eliminate(a, b), 1e-6);
  }
}

TEST_F(Solve, AnAsymmetryBesideAHugeEntryIsReported) {
  const Outcome outcome = solve(array_file({{1e30, 0, 0}, {0, 2, -1}, {0, -0.5, 2}}));
  EXPECT_TRUE(contains(outcome.err, "warning: a.mtx:10: the matrix is not symmetric: (2, 3) is"));
}

TEST_F(Solve, AZeroDiagonalNamesTheRowAndTheFlag) {
  const Outcome outcome = solve(symmetric + "2 2 2\n1 1 1\n2 1 1\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "a.mtx: the diagonal is zero in row 2,"));
  EXPECT_TRUE(contains(outcome.err, "--no-jacobi"));
}

TEST_F(Solve, BadInputWritesNothing) {
  EXPECT_EQ(solve(symmetric + "1 1 1\n2 1 1\n", "-o x.mtx --history h.csv"),
            fails("a.mtx:3: the row '2' is not in the range 1 to 1; correct it, or the size line"));
  EXPECT_EQ(files.list(), std::vector<std::string>{"a.mtx"});
}

}  // namespace
}  // namespace clrt::test
