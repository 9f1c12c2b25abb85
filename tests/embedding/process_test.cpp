// Several threads, contexts and devices in one process, and objects that go in any order.
#include <cstdlib>
#include <future>
#include <memory>

#include "support/device_test.hpp"
#include "support/workloads.hpp"

namespace clrt::test {
namespace {

/// PoCL reads this when it starts, and then has two devices.
const int second_device = setenv("POCL_DEVICES", "pthread pthread", /*replace=*/0);

/// Runs `work(random, index)` on each of `count` threads at once, and expects true from all.
template <class Work>
void on_threads(std::size_t count, const Work& work) {
  std::vector<std::future<bool>> results;
  results.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    results.push_back(std::async(std::launch::async, [&, index] {
      std::mt19937_64 random{index};
      return work(random, index);
    }));
  }
  for (auto& result : results) EXPECT_TRUE(result.get());
}

using ThreadTest = DeviceTest;

TEST_F(ThreadTest, ShareAColdContextAndOneQueue) {
  const Walk walk{context};
  on_threads(8, [&](std::mt19937_64& own_random, std::size_t index) {
    Queue own{context};
    Queue& chosen = index % 2 == 0 ? queue : own;
    const bool right = join_is_right(chosen, own_random, 2000) &&
                       walk.is_right(chosen, own_random, 200) &&
                       pipeline_is_right(chosen, own_random, 500);
    context.trim();
    return right && context.counters().launches != 0;
  });
  EXPECT_EQ(context.memory().used_bytes + context.pinned_memory().used_bytes, 0U);
}

TEST_F(ThreadTest, RunQueriesSortsAndGridsOnAColdContext) {
  const Ring ring{context};
  on_threads(8, [&](std::mt19937_64& own_random, std::size_t index) {
    Queue own{context};
    Queue& chosen = index % 2 == 0 ? queue : own;
    return query_is_right(chosen, own_random, 2000) && sort_is_right(chosen, own_random, 2000) &&
           ring.is_right(chosen, own_random, 200);
  });
  EXPECT_EQ(context.memory().used_bytes + context.pinned_memory().used_bytes, 0U);
}

TEST_F(ThreadTest, ShareATableAnEventAndAnAdoptedBuffer) {
  const auto build = draw_keys(random, 3000, 2000, 77'777);
  const auto probe = draw_keys(random, 5000, 2500, 77'777);
  const LookupTable table{queue, upload(queue, build)};
  const auto keys = upload(queue, probe);
  const Event built = queue.record();
  on_threads(8, [&](std::mt19937_64&, std::size_t index) {
    Queue own{context};
    built.wait(index % 2 == 0 ? Wait::sleep : Wait::driver);
    const View<const std::uint32_t> adopted{context, keys.native()};
    return are_the_matches(own, table.probe(own, adopted.slice(0, probe.size())), build, probe);
  });
}

TEST(ThreadsOnDevices, EachHaveTwoContextsAtOnce) {
  const std::size_t count = devices().size();
  ASSERT_GE(count, 2U);
  on_threads(2 * count, [](std::mt19937_64& random, std::size_t index) {
    const Context context{{.device = std::to_string(index / 2)}};
    Queue queue{context};
    return context.device().index == index / 2 && join_is_right(queue, random, 2000) &&
           Walk{context}.is_right(queue, random, 100);
  });
}

TEST(TwoDevices, OfOneAdoptedContextAreToldApart) {
  std::vector<cl_device_id> cpus;
  for (const Device& device : devices()) {
    if (device.type == DeviceType::cpu) cpus.push_back(device.native);
  }
  ASSERT_GE(cpus.size(), 2U);
  cl_context both = clCreateContext(nullptr, 2, cpus.data(), nullptr, nullptr, nullptr);
  const Context first{both, cpus[0]};
  const Context second{both, cpus[1]};
  clReleaseContext(both);
  Queue queue{second};
  std::mt19937_64 random{1};
  EXPECT_TRUE(Walk{second}.is_right(queue, random, 50));

  const auto refusal = [](const auto& call) { return error_of<InvalidArgument>(call); };
  EXPECT_THAT(refusal([&] { Context(both, nullptr); }), mentions("2 devices"));
  EXPECT_THAT(refusal([&] { Queue(first, queue.native()); }), mentions("another device"));
  EXPECT_THAT(refusal([&] { Walk{first}.is_right(queue, random, 50); }),
              mentions("walk", "another context"));
  const Context alone{{.device = "cpu"}};
  cl_device_id absent = cpus[alone.device().native == cpus[0] ? 1 : 0];
  EXPECT_THAT(refusal([&] { Context(alone.native(), absent); }), mentions("not one of its own"));
}

TEST_F(DeviceTest, WhatBelongsToAnotherContextIsAClearError) {
  Queue foreign{Context{}};
  const auto ours = upload(queue, counting<std::uint32_t>(10));
  const auto theirs = upload(foreign, counting<std::uint32_t>(10));
  const LookupTable table{queue, ours};
  const auto expect_refused = [](const auto& call) {
    EXPECT_THAT(error_of<InvalidArgument>(call), mentions("another context"));
  };
  expect_refused([&] { download(queue, theirs); });
  expect_refused([&] { copy(queue, ours, theirs); });
  expect_refused([&] { Mapping<std::uint32_t>(queue, theirs); });
  expect_refused([&] { LookupTable(queue, theirs); });
  expect_refused([&] { table.probe(queue, theirs); });
  expect_refused([&] { table.probe(foreign, theirs); });
  EXPECT_EQ(table.probe(queue, ours).size(), 10U);
}

TEST_F(DeviceTest, ObjectsGoInAnyOrderWithWorkInFlight) {
  const auto hold = [](auto object) {
    return std::make_shared<decltype(object)>(std::move(object));
  };
  for (int round = 0; round < 12; ++round) {
    // The result lies in the outer context's memory, so that it can be read when all else is gone.
    const auto result = upload(queue, std::vector(64, 0));
    std::vector<std::shared_ptr<void>> objects;
    {
      const Context guest{context.native(), nullptr};
      Queue first{guest};
      Queue second{guest};
      const Program program{guest, R"(
        kernel void slow_copy(global const int* from, global volatile int* to) {
          for (int i = 0; i < 20000; ++i) to[get_global_id(0)] = from[get_global_id(0)];
        })"};
      const Kernel slow_copy = program.kernel("slow_copy");
      auto source = upload(first, counting(64, round));
      Buffer<int> middle{first, 64};
      const View<int> end{guest, result.native()};
      slow_copy(first, 64, source, middle);
      slow_copy(second, 64, middle, end);
      objects = {hold(download_async(second, middle, PinnedBuffer<int>{guest, 64})),
                 hold(second.record()),
                 hold(guest),
                 hold(program),
                 hold(slow_copy),
                 hold(end),
                 hold(std::move(source)),
                 hold(std::move(middle)),
                 hold(std::move(first)),
                 hold(std::move(second))};
    }
    std::ranges::shuffle(objects, random);
    while (!objects.empty()) objects.pop_back();
    EXPECT_EQ(download(queue, result), counting(64, round));
  }
  EXPECT_EQ(failed_releases(), 0U);
}

}  // namespace
}  // namespace clrt::test
