// What one queue does must reach the next, whatever the driver delays. These also run under
// tests/faults/late_layer.cpp, where a wait that is missing gives a wrong value every time.
#include <algorithm>
#include <array>
#include <atomic>
#include <barrier>
#include <functional>
#include <thread>

#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using OrderingTest = DeviceTest;
using Values = std::vector<unsigned>;

TEST_F(OrderingTest, AnUploadReachesAnotherQueue) {
  const Buffer<int> buffer{queue, 4};
  for (int round = 0; round < 200; ++round) {
    upload(queue, counting(4, round), buffer);
    Queue made_later{context};
    ASSERT_EQ(download(made_later, buffer), counting(4, round));
    upload(queue, counting(4, -round), buffer);
    ASSERT_EQ(download(made_later, buffer), counting(4, -round));
  }
}

TEST_F(OrderingTest, AnUploadSaysNothingOfTheCommandsBeforeIt) {
  const Buffer<int> filled{queue, 100'000};
  const Buffer<int> unrelated{queue, 4};
  for (int round = 0; round < 50; ++round) {
    fill(queue, filled, round);
    upload(queue, counting(4), unrelated);
    Queue made_later{context};
    ASSERT_EQ(download(made_later, filled), std::vector(filled.size(), round));
  }
}

TEST_F(OrderingTest, ThreadsWithAQueueEachShareAMatchState) {
  const auto keys = upload(queue, std::vector{0, 1});
  const LookupTable table{queue, keys};
  std::array queues{Queue{context}, Queue{context}};
  for (int round = 0; round < 200; ++round) {
    MatchState state{queue, table};
    std::barrier start{2};
    const auto probe = [&](std::size_t key) {
      const Buffer<RowId> probe_rows{queues.at(key), 1};
      const Buffer<RowId> build_rows{queues.at(key), 1};
      const Buffer<std::uint64_t> count{queues.at(key), 1};
      const Buffer<std::uint32_t> overflow{queues.at(key), 1};
      start.arrive_and_wait();
      table.probe_into(queues.at(key), keys.slice(key, 1),
                       {probe_rows, build_rows, count, overflow}, {.state = &state});
    };
    std::jthread other{probe, 1};
    probe(0);
    other.join();
    ASSERT_EQ(state.unmatched_rows(queue).size(), 0U) << "in round " << round;
  }
}

constexpr std::size_t share = 64;

/// What the threads have in common. Each owns `share` elements of every buffer, so its model is
/// exact however they interleave. All of them add to all of `tally`.
struct Commons {
  std::vector<Queue> queues;
  std::vector<Buffer<unsigned>> buffers;
  Buffer<unsigned> tally;
  Kernel fold_in;
  Kernel count;
  std::atomic<unsigned> counted = 0;
};

/// One thread's random commands, each on a random queue, and the same work on the host.
class Player {
 public:
  Player(Commons& commons, std::size_t place, std::uint64_t seed)
      : commons_(commons), random_(seed), model_(commons.buffers.size(), Values(share)) {
    for (const auto& buffer : commons.buffers) views_.push_back(buffer.slice(place * share, share));
  }

  void play(int moves) {
    for (int i = 0; i < moves && !testing::Test::HasFailure(); ++i) {
      const std::size_t from = random_() % views_.size();
      const std::size_t to = (from + 1 + random_() % (views_.size() - 1)) % views_.size();
      const std::size_t choice = random_() % 8;
      if (choice < 4) write(from, to);
      if (choice == 4 || choice == 5) check(from);
      if (choice == 6) count();
      if (choice == 7) synchronise();
    }
    for (std::size_t i = 0; i < views_.size(); ++i) check(i);
  }

 private:
  Queue& any() { return commons_.queues[random_() % commons_.queues.size()]; }

  void write(std::size_t from, std::size_t to) {
    const Values fresh = counting(share, static_cast<unsigned>(random_()));
    const auto fold_in = [&](const View<const unsigned>& view, const Values& values) {
      commons_.fold_in(any(), share, view, views_[to]);
      for (std::size_t i = 0; i < share; ++i) model_[to][i] = model_[to][i] * 31 + values[i];
    };
    switch (random_() % 8) {
      case 0:
        upload(any(), model_[to] = fresh, views_[to]);
        return;
      case 1:
        upload_async(any(), Values{model_[to] = fresh}, views_[to]).get();
        return;
      case 2:
        model_[to].assign(share, fresh[0]);
        return fill(any(), views_[to], fresh[0]);
      case 3:
        model_[to] = model_[from];
        return copy(any(), views_[from], views_[to]);
      case 4:
        return fold_in(views_[from], model_[from]);
      case 5:  // these temporaries go back to the pool while they are in use
        return fold_in(duplicate(any(), views_[from]), model_[from]);
      case 6:
        return fold_in(upload(any(), fresh), fresh);
      default:
        return fold_in(borrow(any(), fresh), fresh);
    }
  }

  void check(std::size_t buffer) {
    const std::size_t way = random_() % 3;
    Values seen;
    if (way == 0) seen = download(any(), views_[buffer]);
    if (way == 1) seen = download_async(any(), views_[buffer], Values(share)).get();
    if (way == 2) {
      const auto copied = duplicate(any(), views_[buffer]);
      const Mapping mapping{any(), copied};
      seen.assign(mapping.begin(), mapping.end());
    }
    EXPECT_EQ(seen, model_[buffer]) << "buffer " << buffer << ", read in way " << way;
  }

  /// A reading has all the additions that were enqueued before it, and never a part of one.
  void count() {
    commons_.count(any(), commons_.tally.size(), commons_.tally);
    const unsigned least = ++commons_.counted;
    if (random_() % 4 != 0) return;
    const Values seen = download(any(), commons_.tally);
    EXPECT_GE(seen.front(), least);
    EXPECT_EQ(std::ranges::min(seen), std::ranges::max(seen));
  }

  void synchronise() {
    const std::size_t way = random_() % 4;
    const Event event = any().record();
    if (way == 0) any().wait_for(event);
    if (way == 1) event.wait(Wait::sleep);
    if (way == 2) any().finish();
    if (way == 3) any().flush();
  }

  Commons& commons_;
  std::mt19937_64 random_;
  std::vector<View<unsigned>> views_;
  std::vector<Values> model_;
};

TEST_F(OrderingTest, RandomCommandsOfSeveralThreadsAndQueuesEqualAHostModel) {
  constexpr std::size_t threads = 4;
  const Program program{context, R"(
    kernel void fold_in(global const uint* from, ulong from_offset, global uint* to,
                        ulong to_offset) {
      const size_t i = get_global_id(0);
      to[to_offset + i] = to[to_offset + i] * 31 + from[from_offset + i];
    }
    kernel void count(global uint* tally) { ++tally[get_global_id(0)]; })"};

  for (const std::size_t queues : {1, 2, 3, 4}) {
    Commons commons{.tally = upload(queue, Values(4096)),
                    .fold_in = program.kernel("fold_in"),
                    .count = program.kernel("count")};
    while (commons.buffers.size() < 3) {
      commons.buffers.push_back(upload(queue, Values(threads * share)));
    }
    if (queues % 2 == 0) commons.queues.push_back(out_of_order_queue(context));
    while (commons.queues.size() < queues) commons.queues.emplace_back(context);

    std::vector<std::jthread> players;
    players.reserve(threads);
    for (std::size_t place = 0; place < threads; ++place) {
      players.emplace_back([&, place, seed = random()] {
        SCOPED_TRACE(std::to_string(queues) + " queues");
        Player{commons, place, seed}.play(400);
      });
    }
    players.clear();
    EXPECT_EQ(download(queue, commons.tally), Values(4096, commons.counted)) << queues << " queues";
  }
}

TEST_F(OrderingTest, ThreadsMayAllWaitOnOneOutOfOrderQueue) {
  const Kernel count =
      Program{context, "kernel void count(global uint* tally) { ++tally[get_global_id(0)]; }"}
          .kernel("count");
  Queue shared = out_of_order_queue(context);
  const auto tally = upload(shared, Values(4096));
  std::atomic<unsigned> counted = 0;
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread{[&] {
      for (int i = 0; i < 500 && !HasFailure(); ++i) {
        count(i % 2 == 0 ? shared : queue, tally.size(), tally);
        const unsigned least = ++counted;
        shared.finish();
        EXPECT_GE(download(shared, tally).front(), least);
      }
    }};
  }
}

}  // namespace
}  // namespace clrt::test
