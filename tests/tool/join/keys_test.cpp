#include "tool/tool_test.hpp"

namespace clrt::test {
namespace {

class Keys : public ToolTest {
 protected:
  /// Joins two files that hold only the key column.
  Outcome match(const std::string& left, const std::string& right,
                const std::string& options = "") const {
    return join(left, right, "--no-header --left-on 1 --right-on 1 " + options);
  }
};

TEST_F(Keys, CompareAsExactText) {
  EXPECT_EQ(match("007\n7\n+7\n-0\n0\n", "7\n0\n").out, "7,7\n0,0\n");
  EXPECT_EQ(match("7\n007\n", "007\n7\n"), prints("7,7\n007,007\n"));
}

TEST_F(Keys, TakeTheNarrowestEncodingThatKeepsThemWhole) {
  struct Case {
    std::string key, other, encoding;
  };
  for (const auto& [key, other, encoding] : {
           Case{"-2147483648", "2147483647", "32-bit integers"},
           Case{"1", "n/a", "32-bit integers"},
           Case{"1", "4294967297", "64-bit integers"},
           Case{"-9223372036854775808", "9223372036854775807", "64-bit integers"},
           Case{"18446744073709551617", "1", "keys:   text"},
       }) {
    const Outcome outcome = match(std::string{other}.append("\n").append(key), key, "--stats");
    EXPECT_EQ(outcome.out, std::string{key}.append(",").append(key).append("\n"));
    EXPECT_TRUE(contains(outcome.err, encoding));
  }
}

TEST_F(Keys, NullsMatchNothing) {
  const std::string file = "k,v\n,a\n\"\",b\n\\N,c\n-1,d\n1,e\n";
  EXPECT_EQ(join(file, file, "--on k --count").out, "3\n");
  EXPECT_EQ(join(file, file, "--on k --null '\\N' --null -1"), prints("k,v,v_right\n1,e,e\n"));
  EXPECT_EQ(join(file, file, "--on k,v --count").out, "3\n");
}

TEST_F(Keys, SeveralColumnsDoNotRunTogether) {
  EXPECT_EQ(join("a,b\nxy,z\nx,yz\n", "b,a,c\nyz,x,1\n", "--on a,b"), prints("a,b,c\nx,yz,1\n"));
}

TEST_F(Keys, AnUnmatchedRightRowKeepsItsKey) {
  const std::string left = "a,j,k\nx,1,2\ny,,2\n";
  const std::string right = "k,b,j\n9,p,8\n2,q,1\nNA,r,7\n";
  EXPECT_EQ(join(left, right, "--on k,j --null NA --how full"),
            prints("a,j,k,b\nx,1,2,q\ny,,2,\n,8,9,p\n,7,NA,r\n"));
  EXPECT_EQ(join(left, right, "--left-on j --right-on j --how right"),
            prints("a,j,k,k_right,b,j_right\nx,1,2,2,q,1\n,,,9,p,8\n,,,NA,r,7\n"));
}

TEST_F(Keys, AFileWithNoRowsMatchesNothing) {
  EXPECT_EQ(join("k,a\n1,x\n", "k,b\n", "--on k --how anti"), prints("k,a\n1,x\n"));
  EXPECT_EQ(join("k,a\n", "k,b\n1,y\n", "--on k --how full"), prints("k,a,b\n1,,y\n"));
}

TEST_F(Keys, AQuotedNameMayHoldAComma) {
  const std::string file = "\"a,b\",c\n1,2\n";
  EXPECT_EQ(join(file, file, "--on '\"a,b\"' --on c"), prints(file));
}

TEST_F(Keys, EachLooseningMatchesMoreAndChangesNoValue) {
  EXPECT_EQ(match(" a\t\n NA \n", "a \nNA\n", "--trim --null NA --delimiter ,"),
            prints(" a\t,a \n"));
  EXPECT_EQ(match("École\n", "éCOLE\n", "--ignore-case"), prints("École,éCOLE\n"));
  EXPECT_EQ(match("007\n 1.50\n9007199254740993\n", "7.0\n15e-1\n9007199254740992\n",
                  "--key-type number"),
            prints("007,7.0\n 1.50,15e-1\n"));
}

TEST_F(Keys, TextAmongNumbersIsComparedAsTextWithAWarning) {
  EXPECT_EQ(match("1\nx\n", "1.0\n", "--key-type number"),
            (Outcome{0, "1,1.0\n",
                     "clrt: warning: l.csv:2: the key 'x' is not a number; such keys are compared "
                     "as text\n"}));
}

TEST_F(Keys, ANearMissIsReportedWithAnExample) {
  EXPECT_EQ(match("1\n\"\"\n7.0\n7.0\n8\n", "7\n1\n"),
            (Outcome{0, "1,1\n",
                     "clrt: warning: 2 left rows missed a match only through number spelling, such "
                     "as '7.0' at l.csv:3 and '7' at r.csv:1; to match them, add --key-type "
                     "number\n"}));
}

TEST_F(Keys, TheWarningNamesOnlyTheFlagsThatAreNeeded) {
  EXPECT_TRUE(contains(match("7\n", "7 \n").err, "add --trim\n"));
  EXPECT_TRUE(contains(match("7\n", "07\n").err, "add --key-type number\n"));
  EXPECT_TRUE(contains(match("ab\n", "AB\n").err, "add --ignore-case\n"));
  EXPECT_TRUE(contains(match("ab\nc\n", "AB\n c\n").err, "add --ignore-case --trim\n"));
  EXPECT_TRUE(contains(match("ab\n", " AB\n", "--trim").err, "add --ignore-case\n"));
  EXPECT_EQ(match("ab\nx\n", "AB\nab\n"), prints("ab,ab\n"));
}

TEST_F(Keys, CharactersThatLookAlikeAreShownAndMayBeEquated) {
  EXPECT_EQ(
      match("Ann Lee\n", "Ann\u00A0Lee\n").err,
      "clrt: warning: 1 left row missed a match only through characters that look alike, such "
      "as 'Ann Lee' at l.csv:1 and 'Ann\\u00a0Lee' at r.csv:1; to match them, add "
      "--normalize\n");
  EXPECT_EQ(match("Ann Lee\nZo\u00EB\nO'Neil\n", "O’Neil\nZoe\u0308\nAnn  Lee\n", "--normalize"),
            prints("Ann Lee,Ann  Lee\nZo\u00EB,Zoe\u0308\nO'Neil,O’Neil\n"));
}

TEST_F(Keys, ANearMissIsFoundInEveryKindOfJoinAndInAnyColumn) {
  write_inputs("a,b\n1,x\n02,y\n3,z\n", "a,b\n1,x\n2,y\n3,Z\n");
  for (const std::string how : {"inner --count", "left", "right", "full", "semi", "anti"}) {
    EXPECT_EQ(shell("clrt join l.csv r.csv --on a,b --how " + how).err,
              "clrt: warning: 2 left rows missed a match only through number spelling or letter "
              "case, such as '02','y' at l.csv:3 and '2','y' at r.csv:3; to match them, add "
              "--key-type number --ignore-case\n")
        << how;
  }
}

TEST_F(Keys, AWordForAMissingValueMatchesWithAWarning) {
  const std::string left = "a\nNA\nNULL\nNA\n";
  EXPECT_EQ(match(left, "NA\na\n"),
            (Outcome{0, "a,a\nNA,NA\nNA,NA\n",
                     "clrt: warning: l.csv:2: 'NA' matches as a key, 2 times in this file; if it "
                     "means a missing value, add --null 'NA'\n"}));
  EXPECT_EQ(match(left, "NA\na\n", "--null NA"), prints("a,a\n"));
  EXPECT_EQ(match("NAN\n", "NAN\n"), prints("NAN,NAN\n"));
  const Outcome others = match("\\N\n#N/A\n\" \"\n", "\\N\n#N/A\n\" \"\n", "--how anti");
  for (const char* remedy : {"--null '\\N'\n", "--null '#N/A'\n", "--trim\n"}) {
    EXPECT_TRUE(contains(others.err, remedy));
  }
}

TEST_F(Keys, IfNothingMatchesAKeyFromEachSideIsShown) {
  for (const std::string how : {"inner", "left", "anti"}) {
    EXPECT_EQ(match("\"\"\n2013-01-01T10:00:00Z\n", "2013-01-01 10:00:00\n", "--how " + how).err,
              "clrt: warning: no key matches; compare '2013-01-01T10:00:00Z' at l.csv:2 with "
              "'2013-01-01 10:00:00' at r.csv:1, and check the key columns and how they are "
              "written\n");
  }
  EXPECT_TRUE(contains(match("1\n", "NA\n", "--null NA").err, "with only nulls in r.csv"));
}

}  // namespace
}  // namespace clrt::test
