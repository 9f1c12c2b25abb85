#include "tool/files/output_file.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <iostream>

#include "tool/error_text.hpp"
#include "tool/scratch_directory.hpp"

namespace clrt::tool {
namespace {

namespace fs = std::filesystem;
using test::error_text;

const std::string more_than_a_buffer(200'000, 'x');

void write_whole(const std::string& path, std::string_view bytes) {
  OutputFile output{path};
  output.write(bytes);
  output.commit();
}

class OutputFileTest : public testing::Test {
 protected:
  OutputFileTest() { directory.write("out", "old"); }

  void expect_only(const std::string& content) const {
    EXPECT_EQ(directory.read("out"), content);
    EXPECT_EQ(directory.list(), std::vector<std::string>{"out"});
  }

  test::ScratchDirectory directory;
  std::string target = directory.path("out");
};

TEST_F(OutputFileTest, ReplacesTheTargetOnlyAtCommit) {
  OutputFile output{target};
  output.write(more_than_a_buffer);
  EXPECT_EQ(directory.read("out"), "old");
  output.commit();
  expect_only(more_than_a_buffer);
}

TEST_F(OutputFileTest, LeavesNothingWithoutCommit) {
  OutputFile{target}.write(more_than_a_buffer);
  OutputFile{directory.path("new")}.write(more_than_a_buffer);
  expect_only("old");
}

TEST_F(OutputFileTest, KeepsThePermissions) {
  const auto permissions = fs::perms::owner_all | fs::perms::group_write;
  fs::permissions(target, permissions);
  write_whole(target, "new");
  EXPECT_EQ(fs::status(target).permissions(), permissions);
}

TEST_F(OutputFileTest, WritesThroughLinks) {
  for (const std::string name : {"out", "absent"}) {
    const std::string link = directory.path("link to " + name);
    fs::create_symlink(name, link);
    write_whole(link, "new");
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(directory.read(name), "new");
  }
}

TEST_F(OutputFileTest, SaysWhyItCannotStart) {
  EXPECT_EQ(error_text([&] { write_whole(directory.path("none/out"), ""); }),
            directory.path("none/out") + ": cannot write: No such file or directory");
  EXPECT_EQ(error_text([&] { write_whole(directory.path(), ""); }),
            directory.path() + ": cannot write: Is a directory");
}

[[noreturn]] void write_past_a_size_limit(const std::string& path) {
  const rlimit limit{1000, 1000};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::cerr << error_text([&] { write_whole(path, more_than_a_buffer); });
  std::_Exit(0);
}

TEST_F(OutputFileTest, AFailedWriteKeepsTheOldFile) {
  EXPECT_EXIT(write_past_a_size_limit(target), testing::ExitedWithCode(0),
              "out: cannot write: File too large");
  expect_only("old");
}

void terminate_while_writing(const std::string& path) {
  OutputFile output{path};
  const OutputFile second{path + "2"};
  output.write(more_than_a_buffer);
  std::raise(SIGTERM);
}

TEST_F(OutputFileTest, ASignalKeepsTheOldFileAndRemovesEveryUnfinishedOne) {
  EXPECT_EXIT(terminate_while_writing(target), testing::KilledBySignal(SIGTERM), "");
  expect_only("old");
}

}  // namespace
}  // namespace clrt::tool
