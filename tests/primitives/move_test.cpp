// Duplicate, copy, shift, rotate and fill, against the standard library on the host.
#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

template <class T>
std::vector<T> shifted(const std::vector<T>& values, std::int64_t distance, const T& gap) {
  std::vector<T> result(values.size(), gap);
  for (std::int64_t to = 0; to < std::ssize(values); ++to) {
    if (distance <= to && distance > to - std::ssize(values)) result[to] = values[to - distance];
  }
  return result;
}

template <class T>
std::vector<T> rotated(std::vector<T> values, std::int64_t distance) {
  const std::int64_t size = std::ssize(values);
  if (size != 0) {
    std::rotate(values.begin(), values.end() - (distance % size + size) % size, values.end());
  }
  return values;
}

class MoveTest : public ShapeTest {
 protected:
  /// Random operations between random, often overlapping, views of one buffer.
  template <std::size_t Bytes>
  void check_random_operations(int rounds = 60) {
    using Element = std::array<std::uint8_t, Bytes>;
    const auto draw = [&] {
      Element element;
      std::ranges::generate(element, [&] { return static_cast<std::uint8_t>(random()); });
      return element;
    };
    detail::profile_of(context).scratch_bytes = 1000;
    std::vector<Element> host(2500);
    for (int round = 0; round < rounds; ++round) {
      std::ranges::generate(host, draw);
      const auto buffer = upload(queue, host);
      const std::size_t size = random() % host.size() >> random() % 3;
      const std::size_t from = random() % (host.size() - size);
      const std::size_t to = round % 3 == 0 ? from : random() % (host.size() - size);
      const auto distance = static_cast<std::int64_t>(random() % (3 * size + 1) - 3 * size / 2);
      const Element gap = draw();
      const auto source = buffer.slice(from, size);
      const auto destination = buffer.slice(to, size);

      std::vector<Element> result(host.begin() + from, host.begin() + from + size);
      if (round % 4 == 0) {
        copy(queue, source, destination);
      } else if (round % 4 == 1) {
        shift(queue, source, destination, distance, gap);
        result = shifted(result, distance, gap);
      } else if (round % 4 == 2) {
        rotate(queue, source, destination, distance);
        result = rotated(result, distance);
      } else {
        fill(queue, destination, gap);
        result.assign(size, gap);
      }
      std::ranges::copy(result, host.begin() + to);
      ASSERT_TRUE(download(queue, buffer) == host) << Bytes << " bytes, round " << round;
    }
  }
};
CLRT_TEST_EACH_SHAPE(MoveTest);

TEST_P(MoveTest, DuplicateCountsElementsNotBytes) {
  const auto buffer = upload(queue, counting(5));
  const auto copy = duplicate(queue, buffer.slice(1));
  fill(queue, buffer, 0);
  EXPECT_EQ(download(queue, copy), counting(4, 1));
}

TEST_P(MoveTest, ShiftsAndRotatesByAnyDistance) {
  constexpr std::int64_t n = 3001;
  const auto host = counting(n);
  for (const std::int64_t distance :
       {0L, 1L, -1L, n / 3, -n / 3, n, -n, 2 * n, INT64_MAX, INT64_MIN}) {
    SCOPED_TRACE(distance);
    const auto buffer = upload(queue, host);
    const Buffer<int> other{queue, n};
    shift(queue, buffer, other, distance, -7);
    EXPECT_EQ(download(queue, other), shifted(host, distance, -7));
    rotate(queue, buffer, other, distance);
    EXPECT_EQ(download(queue, other), rotated(host, distance));
    rotate(queue, other, distance);
    EXPECT_EQ(download(queue, other), rotated(rotated(host, distance), distance));
    shift(queue, buffer, distance);
    EXPECT_EQ(download(queue, buffer), shifted(host, distance, 0));
  }
}

TEST_P(MoveTest, AgreesWithTheHostForEachSizeOfElement) {
  check_random_operations<1>();
  check_random_operations<3>();
  check_random_operations<6>();
  check_random_operations<8>();
  check_random_operations<12>();
  check_random_operations<600>();
}

TEST_P(MoveTest, RunsEveryKernel) { check_random_operations<12>(16); }

TEST_P(MoveTest, ALargeFillKeepsToItsUnalignedView) {
  std::vector<std::int16_t> host(3'000'000, 1);
  const auto buffer = upload(queue, host);
  fill(queue, buffer.slice(1, host.size() - 2), 0x1234);
  std::fill(host.begin() + 1, host.end() - 1, 0x1234);
  EXPECT_TRUE(download(queue, buffer) == host);
}

TEST_P(MoveTest, NeverInvolvesTheHost) {
  const auto buffer = upload(queue, counting(10));
  const Counters before = context.counters();
  {
    const DeviceOnlyScope scope{context};
    const auto next = duplicate(queue, buffer);
    shift(queue, next, -1, 99);
    rotate(queue, next, 2);
    copy(queue, next, buffer);
  }
  const Counters used = context.counters() - before;
  EXPECT_EQ(used.uploads + used.downloads + used.host_waits, 0U);
  EXPECT_EQ(download(queue, buffer), (std::vector{9, 99, 1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST_P(MoveTest, EmptyViewsEnqueueNothing) {
  const Counters before = context.counters();
  const auto empty = duplicate(queue, Buffer<int>{queue, 0});
  fill(queue, empty, 1);
  shift(queue, empty, 3);
  rotate(queue, empty, 3);
  const Counters used = context.counters() - before;
  EXPECT_EQ(used.launches + used.device_copies + used.allocations, 0U);
}

TEST_P(MoveTest, SizesMustAgree) {
  const Buffer<int> three{queue, 3};
  const Buffer<int> four{queue, 4};
  EXPECT_THAT(error_of<InvalidArgument>([&] { copy(queue, three, four); }),
              mentions("copy", "3", "4"));
  EXPECT_THROW(shift(queue, three, four, 1), InvalidArgument);
  EXPECT_THROW(rotate(queue, four, three, 1), InvalidArgument);
}

TEST(Shift, TakesOnlyTheScratchMemoryThatTheBudgetLeaves) {
  const auto host = counting(1U << 18U);
  Queue queue{Context{{.memory_budget = host.size() * sizeof(int) + 100'000}}};
  const auto buffer = upload(queue, host);
  shift(queue, buffer, 1);
  EXPECT_EQ(download(queue, buffer), shifted(host, 1, 0));
}

}  // namespace
}  // namespace clrt::test
