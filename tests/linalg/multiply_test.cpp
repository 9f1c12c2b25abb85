#include <cmath>

#include "linalg/triplets.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::test {
namespace {

class MultiplyTest : public ShapeTest {
 protected:
  /// Small whole numbers, so that every order of summing gives the same, exact result.
  template <class T>
  void check_multiply(const std::vector<std::size_t>& row_lengths, std::size_t columns) {
    const auto draw = [&] { return static_cast<T>(random() % 5) - 2; };
    Triplets<T> host{row_lengths.size(), columns};
    for (std::size_t row = host.rows; row-- > 0;) {
      for (std::size_t i = 0; i < row_lengths[row]; ++i) host.add(row, random() % columns, draw());
    }
    std::vector<T> padded_x(columns + 1);
    std::ranges::generate(padded_x, draw);
    const std::vector<long double> expected = host.times({padded_x.begin() + 1, padded_x.end()});

    const auto ones = upload(queue, std::vector<T>(host.rows, 1));
    const auto y = upload(queue, std::vector<T>(host.rows + 3, NAN)).slice(3);
    const Scalar<T> total{queue, NAN};
    multiply(queue, host.upload(queue), upload(queue, padded_x).slice(1), y,
             {set(total, dot(ones, y))});
    EXPECT_TRUE(std::ranges::equal(download(queue, y), expected));
    EXPECT_EQ(total.read(queue), std::accumulate(expected.begin(), expected.end(), 0.L));
  }

  std::vector<double> product(const CsrMatrix<double>& a, const std::vector<double>& x) {
    const Buffer<double> y{queue, a.rows()};
    multiply(queue, a, upload(queue, x), y);
    return download(queue, y);
  }
};
CLRT_TEST_EACH_SHAPE(MultiplyTest);

TEST_P(MultiplyTest, AgreesWithTheHostOnRandomShapes) {
  for (int round = 0; round < 12; ++round) {
    std::vector<std::size_t> lengths(1 + random() % 5000);
    const std::size_t longest = std::size_t{1} << round;
    for (std::size_t& length : lengths) length = random() % (longest + 1) >> random() % (round + 1);
    check_multiply<double>(lengths, 1 + random() % 9000);
    check_multiply<float>(lengths, 1 + random() % 9000);
  }
}

TEST_P(MultiplyTest, RunsEveryKernel) {
  check_multiply<double>(std::vector<std::size_t>(400, 26), 300);
  check_multiply<float>({3, 0, 2500, 129}, 100);
}

TEST_P(MultiplyTest, TakesEmptyAndVeryLongRows) {
  check_multiply<double>({}, 0);
  check_multiply<double>(std::vector<std::size_t>(30'000, 26), 30'000);  // one wave on an H100
  check_multiply<double>({0, 0}, 0);
  check_multiply<double>(std::vector<std::size_t>(5000, 0), 3);
  check_multiply<double>({128, 129, 0, 300'000, 1, 2048, 16'385}, 4'000'000);
}

TEST_P(MultiplyTest, SumsOverMoreBlocksThanThereAreGroups) {
  check_multiply<double>(std::vector<std::size_t>(4'500'000, 1), 1000);
}

TEST_P(MultiplyTest, TakesCsrAndTripletsFromZeroOrOne) {
  using Matrix = CsrMatrix<double>;
  const std::vector values{1.0, 2.0, 3.0, 4.0};
  const std::vector x{1.0, 10.0, 100.0};
  const std::vector expected{402.0, 0.0, 40.0};
  EXPECT_EQ(product(Matrix::from_csr(queue, 3, 3, std::vector{0L, 3L, 3L, 4L},
                                     std::vector{2, 0, 2, 1}, values),
                    x),
            expected);
  EXPECT_EQ(product(Matrix::from_csr(queue, 3, 3, std::vector{1, 4, 4, 5}, std::vector{3, 1, 3, 2},
                                     values, IndexBase::one),
                    x),
            expected);
  const std::vector<std::uint16_t> rows{1, 1, 1, 3};
  const std::vector<std::uint16_t> columns{3, 1, 3, 2};
  EXPECT_EQ(product(Matrix::from_triplets(queue, 3, 3, rows, columns, values, IndexBase::one), x),
            expected);
}

TEST_P(MultiplyTest, AWrongIndexIsNamed) {
  using Indices = std::vector<int>;
  const std::vector values{1.0, 2.0};
  const auto triplets = [&](const Indices& rows, const Indices& columns, IndexBase base) {
    return error_of<InvalidArgument>(
        [&] { CsrMatrix<double>::from_triplets(queue, 2, 3, rows, columns, values, base); });
  };
  EXPECT_THAT(triplets({0, 2}, {0, 0}, IndexBase::zero),
              mentions("row_indices[1] is 2", "below 2"));
  EXPECT_THAT(triplets({0, 1}, {-1, 0}, IndexBase::zero), mentions("column_indices[0] is -1"));
  EXPECT_THAT(triplets({1, 2}, {1, 0}, IndexBase::one), mentions("[1] is 0", "at least 1"));
  EXPECT_THAT(triplets({0}, {0, 0}, IndexBase::zero), mentions("row_indices has 1"));
  const auto csr = [&](const Indices& offsets) {
    return error_of<InvalidArgument>([&] {
      CsrMatrix<double>::from_csr(queue, 2, 3, offsets, Indices{0, 1}, values);
    });
  };
  EXPECT_THAT(csr({0, 2}), mentions("instead of 3"));
  EXPECT_THAT(csr({0, 2, 1}), mentions("row_offsets[2]"));
  EXPECT_THAT(csr({0, 1, 1}), mentions("span"));
}

TEST_P(MultiplyTest, WrongVectorsAreRefused) {
  const auto a = Triplets<double>{2, 3}.upload(queue);
  const Buffer<double> data{queue, 5};
  EXPECT_THAT(
      error_of<InvalidArgument>([&] { multiply(queue, a, data.slice(3), data.slice(0, 2)); }),
      mentions("2 by 3", "x has 2"));
  EXPECT_THAT(error_of<InvalidArgument>([&] { multiply(queue, a, data.slice(2), data.slice(3)); }),
              mentions("overlap"));
}

TEST_P(MultiplyTest, ARoundStaysOnTheDeviceAndRepeatsBitForBit) {
  constexpr std::size_t size = 3000;
  Triplets<double> host{size, size};
  for (std::size_t i = 0; i < 26 * size; ++i) {
    host.add(random() % size, random() % size, std::uniform_real_distribution{-1.0, 1.0}(random));
  }
  const auto a = host.upload(queue);
  const auto x = upload(queue, counting<double>(size));
  const Buffer<double> y{queue, size};
  const Scalar<double> result{queue};
  const auto round = [&] { multiply(queue, a, x, y, {set(result, 1 / dot(x, y) + nrm2(y))}); };
  round();
  const double first = result.read(queue);
  for (int i = 0; i < 10; ++i) {
    const Counters before = context.counters();
    round();
    const Counters used = context.counters() - before;
    EXPECT_EQ(used.launches, detail::profile_of(context).ptx != 0 ? 1U : 2U);
    EXPECT_EQ(used.allocations + used.uploads + used.downloads + used.host_waits, 0U);
    EXPECT_EQ(result.read(queue), first);
  }
}

}  // namespace
}  // namespace clrt::test
