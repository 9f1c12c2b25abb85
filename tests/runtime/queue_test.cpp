#include <chrono>
#include <ctime>
#include <future>
#include <thread>

#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using namespace std::chrono_literals;

class QueueTest : public DeviceTest {
 protected:
  /// Whether `event` is still waiting after any work that was free to run has had time to.
  static bool held_back(const Event& event) {
    std::this_thread::sleep_for(50ms);
    return !event.done();
  }

  Queue other{context};
  Buffer<int> shared = upload(queue, std::vector(1000, 1));
  Buffer<int> mine = upload(queue, std::vector(1000, 2));
  Buffer<int> theirs = upload(other, std::vector(1000, 3));
};

TEST_F(QueueTest, AReaderWaitsForAWriterThatWasNeverFlushed) {
  Stall stall{queue};
  copy(queue, mine, shared);
  copy(other, shared, theirs);
  EXPECT_TRUE(held_back(other.record()));
  stall.release();
  EXPECT_EQ(download(other, theirs), std::vector(1000, 2));
}

TEST_F(QueueTest, AWriterWaitsForAReader) {
  Stall stall{queue};
  copy(queue, shared, mine);
  copy(other, theirs, shared);
  EXPECT_TRUE(held_back(other.record()));
  stall.release();
  EXPECT_EQ(download(other, mine), std::vector(1000, 1));
  EXPECT_EQ(download(queue, shared), std::vector(1000, 3));
}

TEST_F(QueueTest, ReadersDoNotWaitForReaders) {
  const Stall stall{queue};
  copy(queue, shared, mine);
  copy(other, shared, theirs);
  EXPECT_EQ(context.counters().queue_waits, 0U);
}

TEST_F(QueueTest, AnExplicitEventReplacesTheAutomaticWait) {
  Stall stall{queue};
  copy(queue, mine, shared);
  other.wait_for(queue.record());
  copy(other, shared, theirs);
  copy(other, shared, theirs);
  EXPECT_EQ(context.counters().queue_waits, 1U);
  EXPECT_TRUE(held_back(other.record()));
  stall.release();
  EXPECT_EQ(download(other, theirs), std::vector(1000, 2));
}

TEST_F(QueueTest, MemoryFreedOnOneQueueIsSafeOnAnother) {
  Context tight{{.memory_budget = 2 * 4096}};
  Queue first{tight};
  Queue second{tight};
  const Buffer<int> result{first, 1024};
  auto freed = upload(first, counting(1024));
  Stall stall{first};
  copy(first, freed, result);
  freed = {};
  const Buffer<int> reused{second, 1024};
  copy(second, reused.slice(0, 512), reused.slice(512));
  EXPECT_EQ(tight.memory().reuses, 1U);
  EXPECT_TRUE(held_back(second.record()));
  stall.release();
  EXPECT_EQ(download(second, result), counting(1024));
}

TEST_F(QueueTest, RandomWorkOnThreeQueuesEqualsSerialWork) {
  const Kernel fold_in = Program{context, R"(
    kernel void fold_in(global const uint* from, global uint* to) {
      to[get_global_id(0)] = to[get_global_id(0)] * 31 + from[get_global_id(0)];
    })"}
                             .kernel("fold_in");
  Queue third{context};
  const std::array queues{&queue, &other, &third};
  std::vector<unsigned> expected{1, 2, 3, 4, 5};
  std::vector<Buffer<unsigned>> buffers;
  buffers.reserve(expected.size());
  for (const unsigned value : expected) buffers.push_back(upload(queue, std::vector(4096, value)));

  for (int i = 0; i < 500; ++i) {
    const std::size_t from = random() % 5;
    const std::size_t to = (from + 1 + random() % 4) % 5;
    Queue& chosen = *queues[random() % 3];
    fold_in(chosen, 4096, duplicate(*queues[random() % 3], buffers[from]), buffers[to]);
    expected[to] = expected[to] * 31 + expected[from];
  }
  for (std::size_t i = 0; i < 5; ++i) {
    EXPECT_EQ(download(queue, buffers[i]), std::vector(4096, expected[i]));
  }
}

TEST_F(QueueTest, ABlockedTransferHoldsNoOtherThreadUp) {
  Stall stall{queue};
  auto blocked = std::async(std::launch::async, [&] { return download(queue, mine); });
  std::this_thread::sleep_for(50ms);
  auto allocation = std::async(std::launch::async, [&] { return Buffer<int>{queue, 5000}; });
  EXPECT_EQ(allocation.wait_for(5s), std::future_status::ready);
  stall.release();
  EXPECT_EQ(blocked.get(), std::vector(1000, 2));
}

TEST_F(QueueTest, ASleepingWaitLeavesTheCoreFree) {
  const auto thread_time = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
  };
  Stall stall{queue};
  const std::jthread releaser{[&] {
    std::this_thread::sleep_for(1s);
    stall.release();
  }};
  const auto before = thread_time();
  queue.finish(Wait::sleep);
  EXPECT_LT(thread_time() - before, 200ms);
}

TEST_F(QueueTest, AnAdoptedQueueIsRetainedAndKeptInOrder) {
  cl_command_queue native = clCreateCommandQueue(context.native(), context.device().native,
                                                 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
  Queue adopted{context, native};
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                Queue{Context{}, native};
              }),
              mentions("another context"));
  clReleaseCommandQueue(native);
  const auto buffer = upload(adopted, counting(100'000));
  for (int i = 0; i < 20; ++i) shift(adopted, buffer, -1);
  EXPECT_EQ(download(adopted, buffer.slice(0, 99'980)), counting(99'980, 20));
}

TEST_F(QueueTest, AnOutOfOrderQueueOrdersTheAppsCommandsAndOursBothWays) {
  Queue adopted = out_of_order_queue(context);
  const auto buffer = upload(adopted, counting(1000));
  const std::size_t bytes = 1000 * sizeof(int);
  const auto written = counting(1000, 7);
  std::vector<int> seen(1000);
  {
    const Stall stall{adopted};
    clEnqueueWriteBuffer(adopted.native(), buffer.native(), CL_FALSE, 0, bytes, written.data(), 0,
                         nullptr, nullptr);
    clEnqueueBarrierWithWaitList(adopted.native(), 0, nullptr, nullptr);
    shift(adopted, buffer, -1, 1007);
    clEnqueueReadBuffer(adopted.native(), buffer.native(), CL_FALSE, 0, bytes, seen.data(), 0,
                        nullptr, nullptr);
  }
  adopted.finish();
  EXPECT_EQ(seen, counting(1000, 8));
}

TEST_F(QueueTest, MisuseIsAnError) {
  EXPECT_THROW(queue.wait_for(Queue{Context{}}.record()), InvalidArgument);
  const Queue moved = std::move(other);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_THAT(error_of<InvalidArgument>([&] { other.finish(); }), mentions("moved from"));
}

}  // namespace
}  // namespace clrt::test
