#include <span>

#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

constexpr const char* source = R"(
kernel void widen(global const int* in, global long* out, ulong first) {
  out[get_global_id(0)] = 3l * in[get_global_id(0)] + first + get_global_id(0);
})";

/// A context that stages pageable memory, as on a discrete GPU, and has room for few chunks.
Context small_discrete_context() {
  Context context{{.memory_budget = 1U << 20U, .pinned_budget = 1U << 20U, .staging_threads = 2}};
  detail::profile_of(context).shares_host_memory = false;
  detail::profile_of(context).staging_bytes = 4096;
  return context;
}

class StreamTest : public testing::Test {
 protected:
  template <class Input, class Output>
  void check_widen(Input input, Output output, const StreamOptions& options) {
    for (int& value : input) value = static_cast<int>(random());
    const auto process = [&](const View<const int>& in, const View<std::int64_t>& out,
                             std::size_t first) { widen(queue, in.size(), in, out, first); };
    stream(queue, input, output, process, options);
    for (std::size_t i = 0; i < input.size(); ++i) {
      ASSERT_EQ(output[i], 3L * input[i] + static_cast<std::int64_t>(i)) << i;
    }
  }

  Context context = small_discrete_context();
  Queue queue{context};
  Kernel widen = Program{context, source}.kernel("widen");
  std::mt19937_64 random{3};
};

TEST_F(StreamTest, TakesAnySizeChunkAndDepth) {
  for (int round = 0; round < 25; ++round) {
    const std::size_t size = round < 2 ? round : random() % 20'000;
    const StreamOptions options{.chunk_size = 100 + random() % 4000,
                                .chunks_in_flight = 1 + random() % 4};
    check_widen(std::vector<int>(size), std::vector<std::int64_t>(size), options);
    check_widen(PinnedBuffer<int>{context, size}, PinnedBuffer<std::int64_t>{context, size},
                options);
  }
}

TEST_F(StreamTest, TakesTenTimesTheBudgetAndMovesEachByteOnce) {
  constexpr std::size_t size = 1'000'003;
  check_widen(std::vector<int>(size), std::vector<std::int64_t>(size), {.chunk_size = 16384});
  EXPECT_EQ(context.counters().upload_bytes, 4 * size);
  EXPECT_EQ(context.counters().download_bytes, 8 * size);
}

TEST_F(StreamTest, GoesOnWhenPinnedMemoryRunsOut) {
  const PinnedBuffer<char> most{context, context.pinned_memory().budget_bytes - 20'000};
  check_widen(std::vector<int>(30'000), std::vector<std::int64_t>(30'000), {.chunk_size = 2000});
}

TEST_F(StreamTest, WorksInPlaceAndKeepsTheChunksBeforeAFailure) {
  std::vector<int> data(10'000, 1);
  const auto process = [&](const View<const int>&, const View<int>& out, std::size_t first) {
    if (first == 7000) throw std::domain_error{"enough"};
    fill(queue, out, 2);
  };
  EXPECT_THROW(stream(queue, data, data, process, {.chunk_size = 1000}), std::domain_error);
  std::vector expected(7000, 2);
  expected.resize(10'000, 1);
  EXPECT_EQ(data, expected);
}

TEST_F(StreamTest, MisuseIsAnError) {
  std::vector<int> data(10);
  const std::span all{data};
  const auto nothing = [](const auto&...) {};
  EXPECT_THROW(stream(queue, all.first(2), all.last(3), nothing), InvalidArgument);
  EXPECT_THAT(error_of<InvalidArgument>([&] { stream(queue, all.first(9), all.last(9), nothing); }),
              mentions("overlap"));
  EXPECT_THROW(stream(queue, data, data, nothing, {.chunks_in_flight = 0}), InvalidArgument);
  EXPECT_THROW(stream(queue, data, data, nothing, {.chunk_size = 0}), InvalidArgument);
}

}  // namespace
}  // namespace clrt::test
