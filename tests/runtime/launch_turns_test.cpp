#include "runtime/launch/launch_turns.hpp"

#include <future>
#include <thread>

#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using namespace std::chrono_literals;

/// A fill stands in for each launch, so that these tests are the same on every driver.
class LaunchTurnsTest : public DeviceTest {
 protected:
  void launch(Queue& on, std::size_t items, const View<int>& target) {
    turns.take(detail::state_of(on), {items, 1, 1}, [&] {
      fill(on, target, 1);
      return on.record();
    });
  }

  detail::LaunchTurns turns;
  Queue other{context};
  Buffer<int> mine{queue, 1};
  Buffer<int> theirs{other, 1};
};

TEST_F(LaunchTurnsTest, OnlyLaunchesOfAnotherRangeWait) {
  const Stall stall{queue};
  launch(queue, 8, mine);
  launch(other, 8, theirs);
  EXPECT_EQ(context.counters().queue_waits, 0U);
  launch(other, 9, theirs);
  EXPECT_EQ(context.counters().queue_waits, 1U);
}

TEST_F(LaunchTurnsTest, AnEarlierRangeIsNotForgotten) {
  const Stall stall{queue};
  for (const std::size_t items : {7, 8, 8}) launch(queue, items, mine);
  EXPECT_EQ(context.counters().queue_waits, 0U);
  launch(other, 8, theirs);
  EXPECT_EQ(context.counters().queue_waits, 1U);
}

TEST_F(LaunchTurnsTest, WorkBehindALaunchIsNotWaitedFor) {
  Queue foreign{Context{}};
  const Buffer<int> target{foreign, 1};
  launch(queue, 8, mine);
  Stall stall{queue};
  const auto finished = std::async(std::launch::async, [&] {
    launch(other, 9, theirs);
    other.finish();
    launch(foreign, 10, target);
  });
  EXPECT_EQ(finished.wait_for(20s), std::future_status::ready);
  stall.release();
}

TEST_F(LaunchTurnsTest, TheThreadWaitsForAnotherContext) {
  Queue foreign{Context{}};
  const Buffer<int> target{foreign, 1};
  Stall stall{queue};
  launch(queue, 8, mine);
  const auto launched = std::async(std::launch::async, [&] { launch(foreign, 9, target); });
  EXPECT_EQ(launched.wait_for(50ms), std::future_status::timeout);
  stall.release();
}

// Without turns, a PoCL 5 that has its assertions aborts here.
TEST_F(LaunchTurnsTest, AWiderLaunchMayFollowOneThatStillRuns) {
  const Program program{context, R"(
    kernel void churn(global int* items, uint rounds) {
      uint x = rounds;
      for (uint i = 0; i < rounds; ++i) x = (x ^ x >> 7) * 2654435761u + 1;
      if (get_global_id(0) == 0) *items = (int)get_global_size(0) + (x == 0xffffffffu);
    })"};
  const Kernel churn = program.kernel("churn");
  churn(queue, 1, mine, 1);
  queue.finish();
  churn(queue, 1, mine, 20'000'000);
  queue.flush();
  std::this_thread::sleep_for(5ms);
  program.kernel("churn")(other, 3, theirs, 1);
  EXPECT_EQ(download(other, theirs).front(), 3);
  EXPECT_EQ(download(queue, mine).front(), 1);
}

TEST(LaunchTurns, AreOnlyForTheDriversThatNeedThem) {
  const auto needed = [](const char* platform, const char* version) {
    return detail::needs_launch_turns(
        {.type = DeviceType::cpu, .platform = platform, .driver_version = version});
  };
  EXPECT_TRUE(needed("Portable Computing Language", "5.0+debian"));
  EXPECT_FALSE(needed("Portable Computing Language", "3.1+debian"));
  EXPECT_FALSE(needed("Portable Computing Language", "6.0"));
  EXPECT_FALSE(needed("Another", "5.0"));
}

}  // namespace
}  // namespace clrt::test
