#include "tool/matrix_market/system.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>

#include "tool/error_text.hpp"
#include "tool/scratch_directory.hpp"

namespace clrt::tool {
namespace {

using test::error_text;
using Vector = std::vector<double>;
using Dense = std::vector<Vector>;
using Faults = std::vector<std::pair<std::string, std::string>>;

std::string banner(const std::string& kind) { return "%%MatrixMarket matrix " + kind + '\n'; }
const std::string general = banner("coordinate real general");
const std::string symmetric = banner("coordinate real symmetric");
const std::string array = banner("array real general");

Dense matrix(const std::string& bytes) {
  const SquareMatrix sparse = read_symmetric_matrix(decode_text("a", bytes));
  Dense dense(sparse.size, Vector(sparse.size));
  for (std::size_t i = 0; i < sparse.values.size(); ++i) {
    dense.at(sparse.rows.at(i)).at(sparse.columns.at(i)) += sparse.values[i];
  }
  return dense;
}

Vector vector(const std::string& bytes, std::size_t size) {
  return read_right_hand_side(decode_text("b", bytes), size);
}

/// Each file is refused with a message that starts as given.
void expect_faults(const Faults& faults) {
  for (const auto& fault : faults) {
    const std::string message = error_text([&] { matrix(fault.first); });
    EXPECT_TRUE(message.starts_with(fault.second)) << message << "\nis not\n" << fault.second;
  }
}

TEST(MatrixMarket, EveryFormGivesTheSameMatrix) {
  const std::string triangle = "3 3 5\n1 1 4\n2 1 -1\n2 2 5\n3 1 2\n3 3 6\n";
  const std::string files[] = {
      symmetric + triangle,
      banner("coordinate integer symmetric") + triangle,
      banner("coordinate double hermitian") + triangle,
      "\uFEFF\n% made by hand\n  %MATRIXMARKET  Matrix\tCoordinate REAL Symmetric \r\n" + triangle,
      symmetric + "3 3 5\n1 1 4\n1 2 -1\n2 2 5\n1 3 2\n3 3 6",
      symmetric + "3 3 5\n3 3 6\n1 2 -1\n2 2 5\n3 1 2\n1 1 4\n",
      symmetric + "3 3 7\n1 1 1\n2 1 -1\n2 2 5\n3 1 2\n3 3 6\n1 1 3\n3 2 0\n",
      symmetric + "%\r\r 3 3 5\r\t1 1 4 % first\r2\u00A01 -1\r\n\n% more\n2 2 5\n3 1 2\n3 3 6\n\n%",
      symmetric + "3 3 5\n1.0 +1 .4D+01\n02 1e0 -1.\n2 2 +50d-1\n3 1 2E0\n3 3 0.6+001\n",
      general + "3 3 7\n1 1 4\n2 1 -1\n1 2 -1\n2 2 5\n3 1 2\n1 3 2\n3 3 6\n",
      array + "3 3\n4\n-1\n2\n-1\n5\n0\n2\n0\n6\n",
      banner("array real symmetric") + "3 3\n4\n-1\n2\n5\n0\n6",
  };
  for (const std::string& file : files) {
    EXPECT_EQ(matrix(file), (Dense{{4, -1, 2}, {-1, 5, 0}, {2, 0, 6}})) << file;
  }
}

TEST(MatrixMarket, APatternHoldsOnes) {
  EXPECT_EQ(matrix(banner("coordinate pattern symmetric") + "2 2 2\n1 1\n2 1"),
            (Dense{{1, 1}, {1, 0}}));
}

TEST(MatrixMarket, AWrongBannerIsNamed) {
  expect_faults({
      {"", "a: is empty"},
      {"\x1F\x8B\x08", "a: the gzip data is cut off"},
      {"% note\n1 1 1\n1 1 1\n", "a:2: expected a Matrix Market banner"},
      {banner("coordinate real"), "a:1: expected four words such as"},
      {banner("coordinate complex hermitian"), "a:1: the matrix is complex"},
      {banner("coordinate real skew-symmetric"), "a:1: the matrix is skew-symmetric"},
      {banner("sparse real general"), "a:1: the banner has 'sparse' in place of 'coordinate' or"},
      {banner("array text general"), "a:1: the banner has 'text'"},
      {banner("array real lower"), "a:1: the banner has 'lower'"},
      {"%%MatrixMarket vector array real general", "a:1: the banner has 'vector'"},
      {banner("array pattern general"), "a:1: an array cannot be a pattern"},
  });
}

TEST(MatrixMarket, AWrongSizeLineIsNamed) {
  expect_faults({
      {general + "% note\n", "a:2: the file is truncated: it ends before the size line"},
      {general + "1 1\n1 1 1\n", "a:2: expected the size line, 'rows columns entries'"},
      {array + "1 1 1\n1\n", "a:2: expected the size line, 'rows columns',"},
      {general + "0 0 0\n", "a:2: the number of rows must be from 1 to 2147483647, not '0'"},
      {general + "1 -1 0\n", "a:2: the number of columns must be"},
      {general + "1 1 1.5\n", "a:2: the number of entries must be"},
      {general + "1 2 1\n1 1 1\n", "a:2: the matrix is not square: it is 1 by 2"},
      {symmetric + "1 2 1\n1 1 1\n",
       "a:2: the banner says symmetric, but the matrix is not square"},
  });
}

// Allocating for any of these would throw something other than a FileError.
TEST(MatrixMarket, AbsurdSizesAreRefusedAtTheSizeLine) {
  const std::string no_room = "a:2: the file is truncated, or this size line is wrong: ";
  expect_faults({
      {general + "2147483648 1 1\n1 1 1\n", "a:2: the number of rows must be"},
      {general + "1 1 18446744073709551616\n1 1 1\n", "a:2: the number of entries must be"},
      {general + "1 1 9223372036854775808\n1 1 1\n", no_room + "9223372036854775808 entries"},
      {array + "2147483647 2147483647\n1\n", no_room + "4611686014132420609 entries"},
      {banner("array real symmetric") + "2147483647 2147483647\n1\n", no_room},
      {symmetric + "2000000000 2000000000 1\n1 1 1\n",
       "a:2: the matrix is singular, or this size line is wrong: 1 entry cannot fill 2000000000"},
  });
}

TEST(MatrixMarket, AWrongEntryIsNamedWithItsLine) {
  const std::string start = general + "2 2 2\r\n\r1 1 1.000000\n";
  expect_faults({
      {start, "a:4: the file is truncated: it ends after 1 of 2 entries"},
      {start + "2 2", "a:5: the file is truncated: it ends after 1 of 2 entries"},
      {start + "2 2\n1\n", "a:5: expected 'row column value', but found '2 2'"},
      {start + "2 2 1 0\n", "a:5: expected 'row column value', but found '2 2 1 0'"},
      {start + "2 2 1\n\n2 2 1\n",
       "a:7: the file goes on after the 2 entries that line 2 declares"},
      {start + "3 2 1\n", "a:5: the row '3' is not in the range 1 to 2"},
      {start + "4294967298 2 1\n", "a:5: the row '4294967298' is not in the range"},
      {start + "2 1.5 1\n", "a:5: the column '1.5' is not in the range"},
      {start + "2 0 1\n", "a:5: the column '0' is not in the range 1 to 2; Matrix Market counts"},
      {start + "2 2 NaN\n", "a:5: the value 'NaN' is not a finite number"},
      {start + "2 2 -inf\n", "a:5: the value '-inf' is not a finite number"},
      {start + "2 2 1e999\n", "a:5: the value '1e999' is too large"},
      {start + "2 2 1,5\n", "a:5: the value '1,5' is not a finite number; write it with a decimal"},
      {general + "1 1 2\n1 1 1e308\n1 1 1e308\n", "a:4: the entries at (1, 1) sum to more"},
      {array + "2 2\n1 0\n0 1\n", "a:3: expected one value, but found '1 0'"},
      {banner("coordinate pattern general") + "1 1 1\n1 1 5\n", "a:3: expected 'row column', but"},
      {banner("array real symmetric") + "2 2\n1\n0\n0\n1\n",
       "a:6: the file goes on after the 3 entries that line 2 declares; a symmetric array holds"},
  });
}

TEST(MatrixMarket, ABannerThatBeliesTheTrianglesIsNamedWithTheFix) {
  expect_faults({
      {symmetric + "2 2 2\n2 1 3\n1 2 3\n",
       "a:4: a symmetric file stores one triangle, but this one has (1, 2) here and (2, 1) on line "
       "3; if it holds the whole matrix, make the banner say 'general'"},
      {general + "2 2 2\n1 1 1\n2 1 3\n",
       "a:4: the matrix is not symmetric: (2, 1) is 3, but (1, 2) is 0; if the file holds one "
       "triangle, make the banner say 'symmetric'"},
  });
}

TEST(MatrixMarket, AsymmetryIsMeasuredAgainstTheLargestEntry) {
  const std::string start = general + "2 2 3\n1 1 -1e12\n1 2 1\n";
  EXPECT_EQ(matrix(start + "2 1 1.9\n"), (Dense{{-1e12, 1}, {1.9, 0}}));
  EXPECT_EQ(error_text([&] { matrix(start + "2 1 2.1\n"); }),
            "a:4: the matrix is not symmetric: (1, 2) is 1, but (2, 1) is 2.1 on line 5; "
            "conjugate gradients need them equal, so correct one or add --method bicgstab");
}

TEST(MatrixMarket, AHugeEntryDoesNotHideAnAsymmetry) {
  const auto warning = [](const std::string& entries) {
    const std::string start = general + "3 3 5\n1 1 1e30\n2 2 2\n3 3 2\n";
    return read_symmetric_matrix(decode_text("a", start + entries)).asymmetry.value_or("none");
  };
  EXPECT_TRUE(
      warning("2 3 -1\n3 2 -0.5\n").starts_with("a:6: the matrix is not symmetric: (2, 3)"));
  EXPECT_TRUE(warning("1 2 0\n2 1 -1\n").starts_with("a:7: the matrix is not symmetric: (2, 1)"));
  EXPECT_EQ(warning("2 3 -1\n3 2 -1.0000000000000002\n"), "none");
  EXPECT_EQ(warning("2 3 1e-17\n3 2 -2e-17\n"), "none");  // what is left of a sum that cancels
}

TEST(MatrixMarket, ARightHandSideIsOneColumnInEitherFormat) {
  EXPECT_EQ(vector(array + "3 1\n1\n0\n-2\n", 3), (Vector{1, 0, -2}));
  EXPECT_EQ(vector(general + "3 1 3\n3 1 -1\n1 1 1\n3 1 -1\n", 3), (Vector{1, 0, -2}));
  EXPECT_EQ(vector(general + "3 1 0\n", 3), (Vector{0, 0, 0}));
  EXPECT_EQ(error_text([] { vector(general + "2000000000 1 0\n", 2); }),
            "b:2: the right-hand side is 2000000000 by 1, but the matrix needs 2 by 1; give --rhs "
            "one column of that length");
  EXPECT_EQ(error_text([] { vector(general + "2 2 0\n", 2); }),
            "b:2: the right-hand side is 2 by 2, but the matrix needs 2 by 1; give --rhs one "
            "column of that length");
}

/// Writes a random symmetric matrix, in a random one of the forms that it could have.
class RandomFile {
 public:
  explicit RandomFile(unsigned seed) : random_(seed) {
    const std::size_t size = 1 + random_() % 8;
    const bool is_array = flip();
    const bool is_symmetric = flip();
    dense.assign(size, Vector(size));
    std::vector<std::string> lines;
    for (std::size_t column = 0; column < size; ++column) {
      for (std::size_t row = is_symmetric ? column : 0; row < size; ++row) {
        if (row == column || (row > column && flip())) {
          dense[row][column] = dense[column][row] = any_value();
        }
        const double value = dense[row][column];
        if (is_array) {
          lines.push_back(spell(value));
        } else if (value != 0) {
          const std::string place =
              is_symmetric && flip() ? pair(column + 1, row + 1) : pair(row + 1, column + 1);
          const int copies = flip() ? 1 : 2;
          lines.insert(lines.end(), copies, place + gap() + spell(value / copies));
        }
      }
    }
    if (!is_array) std::shuffle(lines.begin(), lines.end(), random_);

    text = banner(std::string{is_array ? "array" : "coordinate"} + " real " +
                  (is_symmetric ? "symmetric" : "general"));
    text += pair(size, size) + (is_array ? "" : ' ' + std::to_string(lines.size()));
    for (const std::string& line : lines) {
      text += pick({"\n", "\r\n", "\r", " \n\n  ", "\n% 1 2 3\n"}) + line;
    }
  }

  Dense dense;
  std::string text;

 private:
  bool flip() { return random_() % 2 == 0; }
  std::string pick(const std::vector<std::string>& all) { return all[random_() % all.size()]; }
  std::string gap() { return pick({" ", "\t", "   "}); }
  std::string pair(std::size_t first, std::size_t second) {
    return std::to_string(first) + gap() + std::to_string(second);
  }

  double any_value() {
    const int exponent = static_cast<int>(random_() % 1800) - 900;
    return std::ldexp(std::uniform_real_distribution{-1.0, 1.0}(random_), exponent);
  }

  std::string spell(double value) {
    char printed[32];
    std::snprintf(printed, sizeof printed, flip() ? "%.16e" : "%+.16e", value);
    std::string word = printed;
    const std::size_t letter = word.find('e');
    const bool may_drop_letter = word.size() - letter == 5;
    return word.replace(letter, 1, may_drop_letter && flip() ? "" : pick({"e", "E", "d", "D"}));
  }

  std::mt19937 random_;
};

TEST(MatrixMarket, RandomFilesGiveTheMatrixThatWasWritten) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const RandomFile file{seed};
    ASSERT_EQ(matrix(file.text), file.dense) << "seed " << seed << '\n' << file.text;
  }
}

TEST(MatrixMarket, AFileCutBeforeItsLastWordIsRefused) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const std::string text = RandomFile{seed}.text;
    for (std::size_t size = 0; size <= text.find_last_of(" \t\r\n"); ++size) {
      ASSERT_THROW(matrix(text.substr(0, size)), FileError) << text.substr(0, size);
    }
  }
}

TEST(MatrixMarket, AWrittenVectorReadsBackExactly) {
  using Limits = std::numeric_limits<double>;
  Vector values{0.1, 0, Limits::lowest(), Limits::min(), Limits::denorm_min()};
  std::mt19937_64 random{1};
  while (values.size() < 2000) {
    const auto value = std::bit_cast<double>(random());
    if (std::isfinite(value)) values.push_back(value);
  }
  const test::ScratchDirectory directory;
  OutputFile output{directory.path("x")};
  write_vector(output, values);
  output.commit();

  const std::string text = directory.read("x");
  EXPECT_TRUE(text.starts_with(array + "2000 1\n0.1\n0\n-1.7976931348623157e+308\n"));
  EXPECT_EQ(vector(text, values.size()), values);
}

}  // namespace
}  // namespace clrt::tool
