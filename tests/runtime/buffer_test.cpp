#include <optional>

#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using BufferTest = DeviceTest;
constexpr std::size_t mib = 1U << 20U;

static_assert(!std::is_copy_constructible_v<Buffer<int>>);
static_assert(!std::is_convertible_v<View<const int>, View<int>>);

TEST_F(BufferTest, SlicesAreInElementsAndChecked) {
  const auto buffer = upload(queue, counting(10));
  EXPECT_EQ(download(queue, buffer.slice(1).slice(2, 3)), counting(3, 3));
  EXPECT_TRUE(buffer.slice(10).empty());
  EXPECT_THAT(error_of<InvalidArgument>([&] { buffer.slice(8, 3); }),
              mentions("3 elements from element 8", "10 elements"));
  EXPECT_THROW(buffer.slice(11), InvalidArgument);
  EXPECT_THROW(buffer.slice(2, SIZE_MAX), InvalidArgument);
}

TEST_F(BufferTest, AMoveLeavesAnEmptyBuffer) {
  auto buffer = upload(queue, counting(10));
  const Buffer<int> moved = std::move(buffer);
  EXPECT_TRUE(buffer.empty());  // NOLINT(bugprone-use-after-move)
  EXPECT_EQ(download(queue, moved), counting(10));
}

TEST_F(BufferTest, AViewKeepsItsMemoryAlive) {
  const View<const int> view = upload(queue, counting(100)).slice(50);
  const auto other = upload(queue, counting(100, 1000));
  EXPECT_EQ(download(queue, view), counting(50, 50));
}

TEST_F(BufferTest, ObjectsCanBeDestroyedInAnyOrder) {
  std::optional<Context> own{std::in_place};
  std::optional<Queue> first{*own};
  Queue second{*own};
  own.reset();
  const auto copy = duplicate(*first, upload(*first, counting(100)));
  first.reset();
  EXPECT_EQ(download(second, copy), counting(100));
}

TEST_F(BufferTest, ABufferOfAnotherContextIsRefused) {
  Queue foreign{Context{}};
  const Buffer<int> buffer{foreign, 4};
  EXPECT_THAT(error_of<InvalidArgument>([&] { fill(queue, buffer, 1); }),
              mentions("another context"));
}

TEST_F(BufferTest, ThePoolReusesMemoryAndCountsIt) {
  for (int i = 0; i < 5; ++i) const Buffer<char> buffer{queue, mib - i};
  EXPECT_EQ(context.counters().allocations, 1U);
  const Buffer<char> held{queue, 2 * mib};
  const MemoryStats stats = context.memory();
  EXPECT_EQ(stats.reuses, 4U);
  EXPECT_EQ(stats.used_bytes, 2 * mib);
  EXPECT_EQ(stats.cached_bytes, mib);
  EXPECT_EQ(stats.peak_bytes, 3 * mib);
  context.trim();
  EXPECT_EQ(context.memory().cached_bytes, 0U);
  EXPECT_EQ(context.memory().peak_bytes, 2 * mib);
}

TEST_F(BufferTest, TheCacheStaysInProportionToWhatWasUsed) {
  for (std::size_t size = mib; size <= 64 * mib; size += size / 8) {
    const Buffer<char> buffer{queue, size};
  }
  EXPECT_LE(context.memory().peak_bytes, (2 * 64 + 64) * mib);
}

TEST(Budget, IsAnErrorAtTheAllocationAndTheContextStillWorks) {
  Queue queue{Context{{.memory_budget = 4 * mib}}};
  std::optional<Buffer<char>> held{std::in_place, queue, 3 * mib};
  EXPECT_THAT(error_of<OutOfMemory>([&] {
                Buffer<char>{queue, 2 * mib};
              }),
              mentions("2097152 bytes", "3145728 bytes", "budget of 4194304"));
  EXPECT_THROW((Buffer<int>{queue, SIZE_MAX / 2}), OutOfMemory);
  held.reset();  // now cached, and in the way
  EXPECT_EQ(download(queue, upload(queue, counting(mib))), counting(mib));
  EXPECT_LE(queue.context().memory().peak_bytes, 4 * mib);
}

TEST_F(BufferTest, TheLargestAllocationIsNamed) {
  const std::size_t largest = context.device().max_allocation_bytes;
  Queue roomy{Context{{.memory_budget = SIZE_MAX}}};
  EXPECT_THAT(error_of<OutOfMemory>([&] {
                Buffer<char>{roomy, largest + 1};
              }),
              mentions(std::to_string(largest)));
}

TEST_F(BufferTest, AFullDeviceIsAnErrorAtTheAllocation) {
  // A GPU is filled for real. A CPU's memory is the host's, so there a budget stands in.
  const bool real = !context.device().shares_host_memory;
  const std::size_t memory = real ? context.device().memory_bytes : 64 * mib;
  Queue own{Context{{.memory_budget = real ? SIZE_MAX : memory}}};
  std::vector<Buffer<char>> held;
  const auto exhaust = [&] {
    while (held.size() < 10) held.emplace_back(own, memory / 8);
  };
  EXPECT_THAT(error_of<OutOfMemory>(exhaust), mentions("cannot provide", "in use"));
  held.clear();
  EXPECT_EQ(download(own, upload(own, counting(100))), counting(100));
}

}  // namespace
}  // namespace clrt::test
