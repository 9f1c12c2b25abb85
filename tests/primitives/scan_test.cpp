#include "primitives/scan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "primitives/sequence.hpp"
#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

class ScanTest : public ShapeTest {
 protected:
  template <class T>
  std::vector<T> draw(std::size_t size) {
    std::vector<T> values(size);
    std::ranges::generate(values, [&] { return static_cast<T>(random()); });
    return values;
  }

  /// Element i combines the values before i, and the last is their total.
  template <class Result, class T>
  static std::vector<Result> running(const std::vector<T>& values, Reduction reduction) {
    using Limits = std::numeric_limits<Result>;
    Result so_far = reduction == Reduction::min ? Limits::max() : Limits::lowest();
    std::vector<Result> results{so_far = reduction == Reduction::sum ? 0 : so_far};
    for (const T element : values) {
      const Result value{element};
      if (reduction == Reduction::sum) __builtin_add_overflow(so_far, value, &so_far);
      if (reduction == Reduction::min) so_far = std::min(so_far, value);
      if (reduction == Reduction::max) so_far = std::max(so_far, value);
      results.push_back(so_far);
    }
    return results;
  }

  /// The values and the results both start inside their buffers.
  template <class T, class Result>
  void check_exclusive(std::size_t size, Reduction reduction) {
    const std::vector<T> values = draw<T>(size + 1);
    const Buffer<Result> results{queue, size + 3};
    exclusive_scan(queue, upload(queue, values).slice(1), results.slice(2), reduction);
    EXPECT_EQ(download(queue, results.slice(2)),
              running<Result>(std::vector(values.begin() + 1, values.end()), reduction))
        << size;
  }

  template <class T>
  void check_inclusive_in_place(std::size_t size, Reduction reduction) {
    const std::vector<T> values = draw<T>(size);
    const Buffer<T> column = upload(queue, values);
    inclusive_scan(queue, column, column, reduction);
    const std::vector<T> expected = running<T>(values, reduction);
    EXPECT_EQ(download(queue, column), std::vector(expected.begin() + 1, expected.end())) << size;
  }

  template <class Result, class T>
  Result reduced(const std::vector<T>& values, Reduction reduction) {
    const Buffer<Result> result{queue, 2};
    reduce(queue, upload(queue, values), result.slice(1), reduction);
    return download(queue, result.slice(1)).front();
  }

  /// A CPU's threads make progress too, so it can run the scan that NVIDIA's cards get.
  void scan_in_one_pass() {
    detail::profile_of(context).groups_may_wait = true;
    detail::profile_of(context).cache_bytes = 0;
  }
};
CLRT_TEST_EACH_SHAPE(ScanTest);

TEST_P(ScanTest, RunsEveryKernel) {
  const auto numbers = detail::sequence(queue, 5000);
  EXPECT_EQ(download(queue, numbers), counting<std::uint32_t>(5000));
  EXPECT_EQ(detail::read_total(queue, detail::prefix_sums(queue, numbers)), 4999U * 5000 / 2);
  EXPECT_EQ(detail::read_sum(queue, numbers), 4999U * 5000 / 2);
  EXPECT_EQ(reduced<std::uint64_t>(counting<std::uint32_t>(5000), Reduction::sum),
            4999U * 5000 / 2);
  scan_in_one_pass();
  check_exclusive<std::uint32_t, std::uint64_t>(1500, Reduction::sum);
}

TEST_P(ScanTest, AgreesWithALoopInEitherNumberOfPasses) {
  for (int passes = 2; passes != 0; --passes, scan_in_one_pass()) {
    for (const std::size_t size : {0, 1, 1023, 2048, 2049, 200'003}) {
      check_exclusive<std::uint32_t, std::uint64_t>(size, Reduction::sum);
      check_inclusive_in_place<std::int32_t>(size, Reduction::max);
    }
  }
}

TEST_P(ScanTest, ReducesNarrowAndSignedIntegers) {
  for (const std::size_t size : {0, 1, 70'001}) {
    const auto values = draw<std::int16_t>(size);
    EXPECT_EQ(reduced<std::int64_t>(values, Reduction::sum),
              running<std::int64_t>(values, Reduction::sum).back());
    EXPECT_EQ(reduced<std::int16_t>(values, Reduction::min),
              running<std::int16_t>(values, Reduction::min).back());
  }
}

using ScanOfFloatsTest = DeviceTest;

TEST_F(ScanOfFloatsTest, ASumDoesNotDriftAndNeedsNoWait) {
  const Buffer<float> tenths{queue, 8'000'000};
  fill(queue, tenths, 0.1F);
  const Scalar<float> total{queue};
  {
    const DeviceOnlyScope scope{context};
    reduce(queue, tenths, total);
  }
  EXPECT_NEAR(total.read(queue), 800'000, 800'000 * 2e-5);
}

TEST_F(ScanOfFloatsTest, NanIsAboveEveryNumber) {
  const float nan = std::nanf("");
  const auto values = upload(queue, std::vector{nan, 2.0F, nan, -INFINITY, 3.0F});
  const Buffer<float> results{queue, 5};
  inclusive_scan(queue, values, results, Reduction::min);
  EXPECT_THAT(download(queue, results),
              testing::ElementsAre(testing::IsNan(), 2.0F, 2.0F, -INFINITY, -INFINITY));
  exclusive_scan(queue, values.slice(1), results, Reduction::max);
  EXPECT_THAT(download(queue, results), testing::ElementsAre(-INFINITY, 2.0F, testing::IsNan(),
                                                             testing::IsNan(), testing::IsNan()));
}

TEST_F(ScanOfFloatsTest, RefusesResultsThatDoNotFit) {
  const Buffer<float> column{queue, 9};
  const auto error = [](const auto& call) { return error_of<InvalidArgument>(call); };
  EXPECT_THAT(error([&] { inclusive_scan(queue, column.slice(5), column.slice(0, 5)); }),
              mentions("4 values and 5 results"));
  EXPECT_THAT(error([&] { exclusive_scan(queue, column.slice(1), column.slice(0, 8)); }),
              mentions("overlap"));
  EXPECT_THAT(error([&] { reduce(queue, column, column); }), mentions("9 elements, not one"));
  detail::profile_of(context).fp64 = false;
  EXPECT_THAT(error_of<Unsupported>([&] {
                reduce(queue, column, Buffer<double>{queue, 1});
              }),
              mentions("double precision"));
}

}  // namespace
}  // namespace clrt::test
