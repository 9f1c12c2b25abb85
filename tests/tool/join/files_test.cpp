#include "tool/tool_test.hpp"

namespace clrt::test {
namespace {

using Files = ToolTest;

const std::string left = "k,a\n2,x\n1,y\n";
const std::string right = "k,b\n1,p\n2,q\n";
const std::string joined = "k,a,b\n2,x,q\n1,y,p\n";

TEST_F(Files, TheSampleJoins) {
  const Outcome outcome = shell("cd '" CLRT_SAMPLE_DIR
                                "' && clrt join orders.csv products.csv --on product_id --count");
  EXPECT_EQ(outcome, prints("10\n"));
}

TEST_F(Files, NamedApartBothKeysAppear) {
  EXPECT_EQ(join(left, right, "--left-on k --right-on k"),
            prints("k,a,k_right,b\n2,x,2,q\n1,y,1,p\n"));
}

TEST_F(Files, AClashingNameGetsASuffixThatIsFree) {
  EXPECT_EQ(join("k,a,b\n1,2,3\n", "a,K,a_right,B\n4,1,5,6\n", "--on k"),
            prints("k,a,b,a_right_right,a_right,B_right\n1,2,3,4,5,6\n"));
}

TEST_F(Files, ManyColumnsOfOneNameAreNumbered) {
  std::string header = "k";
  std::string renamed = ",c_right,c_right_right,c_right_right_right,c_right_right_right_right";
  for (int column = 1; column <= 3000; ++column) {
    header += ",c";
    if (column > 4) renamed += ",c_right_" + std::to_string(column);
  }
  EXPECT_EQ(join(header, header, "--on k"), prints(header + renamed + '\n'));
}

TEST_F(Files, ACommentOrATitleThatNamesTheKeyIsReported) {
  EXPECT_EQ(join("# sorted by,k\n" + left, right, "--on k"),
            (Outcome{0, joined,
                     "clrt: warning: l.csv:2: taking this as the header, and skipping 1 row above "
                     "it\n"}));
  EXPECT_TRUE(contains(join("Sorted by,k\n" + left, right, "--on k").err,
                       "l.csv:2: this looks like a header, but is joined as a row"));
}

TEST_F(Files, AForgottenNoHeaderIsPointedOut) {
  EXPECT_TRUE(contains(join("1,x\n2,y\n", "1,p\n2,q\n", "--on 1").err, "add --no-header"));
  EXPECT_TRUE(contains(join("7,x\n", "7,p\n", "--on 1").err, "add --no-header"));
}

TEST_F(Files, RowsOfOnlyDelimitersAreCounted) {
  const Outcome outcome = join("k,a\n2,x\n,\n1,y\n,\n", right, "--on k --how left --stats");
  EXPECT_EQ(outcome.out, joined);
  EXPECT_TRUE(contains(outcome.err, "l.csv:3: skipping 2 rows with no values"));
  EXPECT_TRUE(contains(outcome.err, "empty:  2 left, 0 right, skipped\n"));
}

TEST_F(Files, AnOutputNamedLikeGzipIsSaidToBePlain) {
  EXPECT_TRUE(contains(join(left, right, "--on k -o out.gz").err, "written as plain text"));
  EXPECT_EQ(files.read("out.gz"), joined);
}

TEST_F(Files, WithNoHeaderColumnsAreNumbered) {
  EXPECT_EQ(join("x,1\n", "1,p\n", "--no-header --left-on 2 --right-on 1"), prints("x,1,1,p\n"));
  EXPECT_EQ(join("1,x\n", "1,p\n", "--no-header --on 1"), prints("1,x,p\n"));
}

TEST_F(Files, ASideMayHaveNoRows) {
  EXPECT_EQ(join("k,a\n", right, "--on k"), prints("k,a,b\n"));
  EXPECT_EQ(join(left, "k,b\n", "--on k"), prints("k,a,b\n"));
  EXPECT_EQ(join("1,x\n", "", "--no-header --on 2 --count"), prints("0\n"));
}

TEST_F(Files, EitherSideMayBeStandardInput) {
  write_inputs(left, right);
  EXPECT_EQ(shell("cat l.csv | clrt join --on k - r.csv"), prints(joined));
  EXPECT_EQ(shell("clrt join l.csv - --on k < r.csv"), prints(joined));
}

TEST_F(Files, EachFileHasItsOwnFormAndSkippedRowsAreReported) {
  EXPECT_EQ(join("\uFEFFk;a\r\n2;x\r\n1;y\r\n", "Prices\n\nK\tb\n1\tp\n2\tq\n", "--on k"),
            (Outcome{0, joined,
                     "clrt: warning: r.csv:3: taking this as the header, and skipping 1 row above "
                     "it\n"}));
}

TEST_F(Files, TheDelimiterMayBeGiven) {
  EXPECT_EQ(join("k:a\n1:x,y\n", "k:b\n1:p\n", "--on k --delimiter :"),
            prints("k,a,b\n1,\"x,y\",p\n"));
  EXPECT_EQ(join("1\tx,y\n", "1\tp\n", "--no-header --on 1 --delimiter tab"),
            prints("1,\"x,y\",p\n"));
}

TEST_F(Files, ALegacyEncodingPassesThroughWithAWarning) {
  const Outcome outcome = join("k,a\n1,caf\xE9\n", right, "--on k");
  EXPECT_EQ(outcome.out, "k,a,b\n1,caf\xE9,p\n");
  EXPECT_TRUE(contains(outcome.err, "l.csv:2: the text is not UTF-8"));
}

TEST_F(Files, FormulasAreEscapedOnRequest) {
  EXPECT_EQ(join("k,=a\n-1,=B1\n", "k\n-1\n", "--on k --escape-formulas"),
            prints("k,'=a\n-1,'=B1\n"));
}

TEST_F(Files, BadInputExitsWith1) {
  EXPECT_EQ(join(left, right, "--on a"),
            fails("r.csv:1: no column is named 'a'; the columns are 'k', 'b'"));
  EXPECT_EQ(shell("clrt join l.csv none.csv --on k"),
            fails("none.csv: cannot open: No such file or directory"));
}

TEST_F(Files, OutputMayReplaceAnInput) {
  EXPECT_EQ(join(left, right, "--on k -o l.csv"), prints(""));
  EXPECT_EQ(files.read("l.csv"), joined);
}

TEST_F(Files, AFailureLeavesTheOutputAlone) {
  files.write("out.csv", "old");
  EXPECT_EQ(join(left, "k,b\n1,\"p\n", "--on k -o out.csv"),
            fails("r.csv:2: a quote opens here and is never closed; close it, or check that the "
                  "file is whole"));
  EXPECT_EQ(files.read("out.csv"), "old");
  EXPECT_EQ(files.list(), (std::vector<std::string>{"l.csv", "out.csv", "r.csv"}));
}

TEST_F(Files, AFullDiskIsAnError) {
  if (!std::filesystem::is_character_file("/dev/full")) GTEST_SKIP() << "no /dev/full";
  EXPECT_EQ(join(left, right, "--on k > /dev/full"),
            fails("standard output: cannot write: No space left on device"));
}

TEST_F(Files, AJoinOverTheLimitWritesNothing) {
  EXPECT_EQ(join("k\n1\n2\n3\n", "k\n2\n3\n2\n", "--on k --max-rows 3"), prints("k\n2\n2\n3\n"));
  EXPECT_EQ(shell("clrt join l.csv r.csv --on k --max-rows 2"),
            fails("the join has 3 rows, from 6 in both files: for one, '2' at l.csv:3 matches 2 "
                  "right rows; check the key columns, or raise --max-rows"));
}

// The result has 10^10 rows, so this also shows that rows are written as they are found.
TEST_F(Files, AClosedPipeEndsAHugeJoinQuietly) {
  std::string sevens = "k\n";
  for (int row = 0; row < 100'000; ++row) sevens += "7\n";
  EXPECT_EQ(join(sevens, sevens, "--on k --count"), prints("10000000000\n"));
  EXPECT_EQ(shell("{ clrt join l.csv r.csv --on k; echo $? > status; } | head -n 2"),
            (Outcome{0, "k\n7\n",
                     "clrt: warning: the join has 10000000000 rows, from 200000 in both files: for "
                     "one, '7' at l.csv:2 matches 100000 right rows; to refuse so many, add "
                     "--max-rows\n"}));
  EXPECT_EQ(files.read("status"), "0\n");
}

}  // namespace
}  // namespace clrt::test
