#include "tool/tool_test.hpp"

namespace clrt::test {
namespace {

using Usage = ToolTest;

TEST_F(Usage, VersionAndHelpGoToStandardOutput) {
  EXPECT_EQ(shell("clrt --version"), prints("clrt " CLRT_VERSION "\n"));
  EXPECT_TRUE(contains(shell("clrt --help").out, "devices"));
  const Outcome help = shell("clrt join --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_TRUE(contains(help.out, "--left-on"));
}

TEST_F(Usage, AWrongCommandLineExitsWith2AndNamesTheFault) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "name a command"},
      {"merge a b", "'merge' is not devices, join or solve"},
      {"join a --on k", "RIGHT"},
      {"join a b c --on k", "not expected"},
      {"join a b", "name the keys"},
      {"join a b --left-on k", "name the keys"},
      {"join a b --on k --right-on k", "excludes"},
      {"join a b --left-on j,k --right-on k", "--left-on names 2 columns, but --right-on names 1"},
      {"join a b --on j,,k", "empty column name"},
      {"join a b --on '\"k'", "misplaced quote"},
      {"join a b --on k --no-header", "a number from 1, not 'k'"},
      {"join a b --on 0 --no-header", "a number from 1, not '0'"},
      {"join a b --on k --key-type date", "--key-type"},
      {"join a b --on k --how outer", "--how takes inner, left, right, full, semi or anti"},
      {"join a b --on k --delimiter ab", "--delimiter takes"},
      {"join a b --on k --max-rows 0", "--max-rows takes"},
      {"join - - --on k", "only one"},
      {"solve", "MATRIX"},
      {"solve a --tol 0", "--tol takes"},
      {"solve a --tol 1e8", "--tol takes"},
      {"solve a --tol nan", "--tol takes"},
      {"solve a --max-iter=-1", "--max-iter takes"},
      {"solve a --method gmres", "--method takes cg or bicgstab"},
      {"solve a --max-iter 0", "--max-iter takes"},
      {"solve - --rhs -", "only one"},
      {"solve a --history ''", "--history needs a file name"},
      {"solve a --history -", "the same place"},
      {"solve a --history x -o ./x", "the same place"},
  };
  for (const auto& [arguments, fault] : cases) {
    const Outcome outcome = shell("clrt " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_TRUE(contains(outcome.err, fault));
  }
}

TEST_F(Usage, DevicesMarksTheChosenOne) {
  const Outcome outcome = shell("clrt devices --device 0");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.out.starts_with("* 0: ")) << outcome;
  EXPECT_TRUE(contains(shell("CLRT_KERNELS=plain clrt devices").out,
                       "profile plain: CLRT_KERNELS asks for it"));
}

TEST_F(Usage, DevicesChecksEachDeviceAndFailsIfOneDoes) {
  const Outcome good = shell("POCL_MARK=1 clrt devices --check");
  EXPECT_EQ(good.status, 0) << good;
  EXPECT_TRUE(good.out.starts_with(shell("clrt --version").out));
  for (const char* part : {"POCL_MARK=1\n", "profile ", "a large join: ok", "a solver: ok"}) {
    EXPECT_TRUE(contains(good.out, part));
  }
  const Outcome bad = shell("CLRT_KERNELS=fast clrt devices --check");
  EXPECT_EQ(bad.status, 1);
  EXPECT_TRUE(contains(bad.out, "cannot be used: create a context: CLRT_KERNELS is 'fast'"));
  EXPECT_TRUE(contains(bad.err, "failed the check"));
}

TEST_F(Usage, AnUnknownDeviceIsAFailureThatListsTheOthers) {
  for (const char* command :
       {"clrt join a b --on k --device abacus", "clrt --device abacus join a b --on k",
        "CLRT_DEVICE=abacus clrt join a b --on k", "clrt devices --device abacus",
        "clrt solve a --device abacus"}) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_TRUE(contains(outcome.err, "'abacus'"));
    EXPECT_TRUE(contains(outcome.err, "0: "));
  }
}

TEST_F(Usage, StatsGoToStandardError) {
  const Outcome outcome = join("k\n1\n2\n2\n", "k\n2\n3\n", "--on k --stats");
  EXPECT_EQ(outcome.out, "k\n2\n2\n");
  for (const char* part : {"device: ", "3 left, 2 right, 2 joined\n", "time: ", "rows/s"}) {
    EXPECT_TRUE(contains(outcome.err, part));
  }
}

TEST_F(Usage, TraceWritesAFileAndSaysWhere) {
  const Outcome outcome = join("k\n1\n", "k\n1\n", "--on k --count --trace t.json");
  EXPECT_EQ(outcome.out, "1\n");
  EXPECT_TRUE(contains(outcome.err, "t.json\n"));
  EXPECT_TRUE(contains(files.read("t.json"), "\"dur\""));
  EXPECT_TRUE(contains(shell("clrt join l.csv r.csv --on k --trace t.json").err,
                       "t.1.json (t.json exists, and is not replaced)\n"));
  EXPECT_TRUE(contains(shell("clrt solve --help").out, "t.1.json"));
}

}  // namespace
}  // namespace clrt::test
