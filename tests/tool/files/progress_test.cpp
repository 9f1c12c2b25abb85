#include "tool/files/progress.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace clrt::tool {
namespace {

using namespace std::chrono_literals;

std::string shown(std::uint64_t total, std::chrono::milliseconds delay) {
  std::ostringstream terminal;
  {
    Progress progress{"Work", total, {&terminal, delay}};
    for (std::uint64_t done = 0; done <= total + 1; ++done) progress.update(done);
  }
  return terminal.str();
}

TEST(Progress, DrawsEachPercentOnceAndThenErasesItself) {
  std::string expected;
  for (int percent = 0; percent <= 100; ++percent) {
    expected += "\r\033[KWork: " + std::to_string(percent) + '%';
  }
  EXPECT_EQ(shown(12'345, 0ms), expected + "\r\033[K");
}

TEST(Progress, ShortOrUnmeasuredWorkShowsNothing) {
  EXPECT_EQ(shown(1000, 24h), "");
  EXPECT_EQ(shown(0, 0ms), "");
}

TEST(StatusLine, HoldsATextBeforeItShowsAnother) {
  std::ostringstream terminal;
  {
    StatusLine line{{&terminal, 0ms}};
    line.show("first", 24h);
    EXPECT_FALSE(line.is_due());
    line.show("second");
  }
  EXPECT_EQ(terminal.str(), "\r\033[Kfirst\r\033[K");
}

}  // namespace
}  // namespace clrt::tool
