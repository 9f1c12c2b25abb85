// Random tables, joined by the tool and by the plainest code that gives the answer.
#include <algorithm>

#include "tool/csv/reference.hpp"
#include "tool/tool_test.hpp"

namespace clrt::test {
namespace {

using Reference = ToolTest;

/// Both tables start with a header, and their first `key_width` columns are the key.
Rows reference_join(const Rows& left, const Rows& right, std::ptrdiff_t key_width,
                    const std::string& how) {
  const auto key_of = [&](const Row& row) { return Row(row.begin(), row.begin() + key_width); };
  const auto joined = [&](Row row, const Row& other) {
    row.insert(row.end(), other.begin() + key_width, other.end());
    return row;
  };
  const auto match = [&](const Row& one, const Row& other) {
    return std::equal(one.begin(), one.begin() + key_width, other.begin()) &&
           std::count(one.begin(), one.begin() + key_width, "") == 0;
  };
  const bool filters = how == "semi" || how == "anti";

  Rows result{filters ? left[0] : joined(left[0], right[0])};
  std::vector<bool> right_matched(right.size());
  for (std::size_t i = 1; i < left.size(); ++i) {
    bool matched = false;
    for (std::size_t j = 1; j < right.size(); ++j) {
      if (!match(left[i], right[j])) continue;
      right_matched[j] = matched = true;
      if (!filters) result.push_back(joined(left[i], right[j]));
    }
    if (how == (matched ? "semi" : "anti")) result.push_back(left[i]);
    if (!matched && (how == "left" || how == "full")) {
      result.push_back(joined(left[i], Row(right[0].size())));
    }
  }
  for (std::size_t j = 1; j < right.size() && (how == "right" || how == "full"); ++j) {
    Row blank = key_of(right[j]);
    blank.resize(left[0].size());
    if (!right_matched[j]) result.push_back(joined(blank, right[j]));
  }
  return result;
}

Rows random_table(std::mt19937& random, const Row& header, const Row& keys) {
  Rows rows{header};
  for (auto more = 100 + random() % 200; more > 0; --more) {
    Row& row = rows.emplace_back();
    while (row.size() + 1 < header.size()) row.push_back(pick(random, keys));
    row.push_back(awkward_cell(random) + std::to_string(more));
  }
  return rows;
}

TEST_F(Reference, RandomTablesAgree) {
  const Row narrow{"", "0", "-1", "1", "2", "2147483647", "-2147483648"};
  const Row wide{"", "0", "-1", "4294967296", "9223372036854775807", "-9223372036854775808"};
  const Row numbers{"", "0", "1", "01", "1.0", "-0", "9223372036854775808"};
  const Row text{"", "1", "a", "A", "a ", "a,b", "\"", "a\nb", "é", "1:a"};
  struct Case {
    const Row& left_keys;
    const Row& right_keys;
    std::string how;
    bool two_keys = false;
  };
  std::mt19937 random{5};
  for (const auto& [left_keys, right_keys, how, two_keys] :
       {Case{narrow, narrow, "inner"}, Case{wide, wide, "semi"}, Case{wide, narrow, "right"},
        Case{numbers, narrow, "full"}, Case{numbers, narrow, "anti"}, Case{narrow, numbers, "left"},
        Case{text, text, "inner"}, Case{narrow, narrow, "inner", true},
        Case{text, text, "full", true}}) {
    const Rows left =
        random_table(random, two_keys ? Row{"k", "j", "a"} : Row{"k", "a"}, left_keys);
    const Rows right =
        random_table(random, two_keys ? Row{"k", "j", "b"} : Row{"k", "b"}, right_keys);
    const std::string left_text = to_csv(left, random_style(random));
    const std::string right_text = to_csv(right, random_style(random));
    const std::string options = (two_keys ? "--on k,j --how " : "--on k --how ") + how;
    const Rows expected = reference_join(left, right, two_keys ? 2 : 1, how);
    const Outcome outcome = join(left_text, right_text, options);
    ASSERT_EQ(outcome.status, 0) << outcome;
    ASSERT_EQ(outcome.out, to_csv(expected)) << how;
    ASSERT_EQ(shell("clrt join l.csv r.csv --count " + options).out,
              std::to_string(expected.size() - 1) + '\n')
        << how;
  }
}

// More pairs than are held, so the result is counted first and then made again.
TEST_F(Reference, AResultFarLongerThanItsInputsAgrees) {
  Rows left{{"k", "a"}, {"left", "x"}};
  Rows right{{"k", "b"}, {"right", "y"}};
  for (int row = 0; row < 1500; ++row) {
    left.push_back({"hot", std::to_string(row)});
    right.push_back({"hot", std::to_string(row)});
  }
  left.push_back({"HOT", "z"});
  std::string expected = "k,a,b\nleft,x,\n";
  for (std::size_t i = 2; i + 1 < left.size(); ++i) {
    for (std::size_t j = 2; j < right.size(); ++j) {
      expected.append("hot,").append(left[i][1]).append(",").append(right[j][1]).append("\n");
    }
  }
  const Outcome outcome = join(to_csv(left), to_csv(right), "--on k --how full");
  EXPECT_TRUE(outcome.out == expected + "HOT,z,\nright,,y\n");
  EXPECT_TRUE(contains(outcome.err, "1 left row missed a match only through letter case"));
  EXPECT_TRUE(contains(outcome.err, "the join has 2250003 rows"));
}

// More keys than one batch takes, with a run of hot ones whose pairs overflow a batch.
TEST_F(Reference, OrderHoldsAcrossBatches) {
  constexpr int hot_matches = 1500;
  std::string right = "k,b\nwarm,w\n";
  for (int i = 0; i < hot_matches; ++i) right += "hot," + std::to_string(i) + '\n';

  std::string left = "k,a\n";
  std::string expected = "k,a,b\n";
  for (int row = 0; row < 1'300'000; ++row) {
    const bool is_hot = row >= 5000 && row < 6000;
    const bool is_null = !is_hot && row % 10 == 0;
    const std::string line = (is_hot ? "hot," : is_null ? "," : "warm,") + std::to_string(row);
    left.append(line).append("\n");
    for (int i = 0; is_hot && i < hot_matches; ++i) {
      expected.append(line).append(",").append(std::to_string(i)).append("\n");
    }
    if (!is_hot && !is_null) expected.append(line).append(",w\n");
  }
  EXPECT_EQ(join(left, right, "--on k"), prints(expected));
  const auto rows = std::count(expected.begin(), expected.end(), '\n') - 1;
  EXPECT_EQ(shell("clrt join l.csv r.csv --on k --count"), prints(std::to_string(rows) + '\n'));
}

}  // namespace
}  // namespace clrt::test
