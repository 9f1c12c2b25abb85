#include "primitives/sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "support/device_test.hpp"

namespace clrt::test {
namespace {

/// The rows in the order of a stable sort on the host.
template <class Key>
std::vector<RowId> order_of(const std::vector<Key>& keys, SortOrder order) {
  const auto is_less = [](Key one, Key other) {
    return one < other || (!std::isnan(one) && std::isnan(other));
  };
  auto rows = counting<RowId>(keys.size());
  std::ranges::stable_sort(rows, [&](RowId one, RowId other) {
    return order == SortOrder::ascending ? is_less(keys[one], keys[other])
                                         : is_less(keys[other], keys[one]);
  });
  return rows;
}

/// Bit for bit, so that NaNs and zeros are told apart.
template <class T>
bool are_at_rows(const std::vector<T>& found, const std::vector<T>& source,
                 const std::vector<RowId>& rows) {
  return std::ranges::equal(found, rows, [&](const T& element, RowId row) {
    using Bytes = std::array<std::byte, sizeof(T)>;
    return std::bit_cast<Bytes>(element) == std::bit_cast<Bytes>(source[row]);
  });
}

class SortTest : public ShapeTest {
 protected:
  template <class Key>
  void check_sort(std::size_t size, Key lowest, std::uint64_t mask) {
    std::vector<Key> keys(size);
    std::ranges::generate(keys, [&] { return static_cast<Key>(lowest + (random() & mask)); });
    const auto column = upload(queue, keys);

    const detail::KeyRange range = find_range(queue, detail::raw_of(column), std::is_signed_v<Key>);
    const auto [low, high] = std::ranges::minmax(keys);
    EXPECT_EQ(static_cast<Key>(range.lowest), low);
    EXPECT_EQ(static_cast<Key>(range.lowest + range.span), high);

    const auto rows = order_of(keys, SortOrder::ascending);
    std::ranges::sort(keys);
    const detail::SortedKeys sorted = sort_keys(queue, detail::raw_of(column), range);
    EXPECT_EQ(download(queue, View<const Key>{sorted.keys}), keys) << size;
    EXPECT_EQ(download(queue, sorted.rows), rows) << size;
  }

  /// Any bits, with many repeats, and for floats all the special values.
  template <class Key>
  std::vector<Key> draw_keys(std::size_t size) {
    std::vector<Key> keys(size);
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t bits = random();
      std::memcpy(&keys[i], &bits, sizeof(Key));
      if (random() % 2 == 0) keys[i] = keys[random() % (i + 1)];
      if constexpr (std::is_floating_point_v<Key>) {
        const std::array<Key, 6> special{0.0F, -0.0F, INFINITY, -INFINITY, NAN, -NAN};
        if (random() % 8 == 0) keys[i] = special.at(random() % special.size());
      }
    }
    return keys;
  }

  template <class Key>
  void check_top(const std::vector<Key>& keys, std::size_t k, SortOrder order) {
    auto rows = order_of(keys, order);
    rows.resize(std::min(k, rows.size()));
    const auto top = top_k(queue, upload(queue, keys), k, order);
    EXPECT_EQ(download(queue, top.values), rows) << k << " of " << keys.size();
    EXPECT_TRUE(are_at_rows(download(queue, top.keys), keys, rows));
  }

  template <class Key, class Value>
  void check_pairs(std::size_t size, SortOrder order) {
    const auto keys = draw_keys<Key>(size);
    std::vector<Value> values(size + 1);
    std::ranges::generate(values, [&] { return Value{random()}; });
    const auto sorted = sort(queue, upload(queue, keys), upload(queue, values).slice(1), order);
    values.erase(values.begin());
    const auto rows = order_of(keys, order);
    EXPECT_TRUE(are_at_rows(download(queue, sorted.keys), keys, rows)) << size;
    EXPECT_TRUE(are_at_rows(download(queue, sorted.values), values, rows)) << size;
  }
};
CLRT_TEST_EACH_SHAPE(SortTest);

TEST_P(SortTest, RunsEveryKernel) {
  check_sort<std::int32_t>(5000, -300, 1023);
  check_top(draw_keys<std::int32_t>(2500), 70, SortOrder::descending);
}

TEST_P(SortTest, IsStable) {
  for (const std::size_t size : {1, 33, 4096, 4097, 70'001}) {
    check_sort<std::uint32_t>(size, 0, UINT32_MAX);
    check_sort<std::int32_t>(size, -300, 1023);
    check_sort<std::int32_t>(size, 7, 0);
    check_sort<std::int64_t>(size, 0, 0xf00000000000000f);
  }
}

TEST_P(SortTest, FloatsCarryValuesEitherWay) {
  for (const std::size_t size : {0, 1, 40'001}) {
    check_pairs<double, std::uint64_t>(size, SortOrder::ascending);
    check_pairs<double, std::uint64_t>(size, SortOrder::descending);
  }
}

TEST_P(SortTest, TheTopAreTheFirstOfASort) {
  for (const std::size_t size : {0, 2, 2049, 50'000}) {
    for (const std::size_t k : {std::size_t{0}, std::size_t{1}, size / 3, size - 1, size + 1}) {
      check_top(draw_keys<std::int32_t>(size), k, SortOrder::descending);
      check_top(std::vector<std::int32_t>(size, -5), k, SortOrder::ascending);
    }
  }
}

/// What does not depend on the shape of the kernels.
class SortTypesTest : public SortTest {};
INSTANTIATE_TEST_SUITE_P(, SortTypesTest, testing::Values("native"),
                         [](const auto& shape) { return shape.param; });

TEST_P(SortTypesTest, TakesNarrowKeysAndWideValues) {
  check_pairs<std::int32_t, std::array<std::uint64_t, 3>>(3000, SortOrder::descending);
  check_top(draw_keys<float>(9000), 2000, SortOrder::ascending);
  check_top(draw_keys<std::int8_t>(9000), 300, SortOrder::descending);

  auto keys = draw_keys<std::uint16_t>(40'000);
  const auto column = upload(queue, keys);
  std::ranges::sort(keys.begin() + 1, keys.end());
  EXPECT_EQ(download(queue, sort(queue, column.slice(1))),
            std::vector(keys.begin() + 1, keys.end()));
}

TEST_P(SortTypesTest, ATenthOfRoomIsRefusedAndLosesNothing) {
  const auto keys = draw_keys<std::int32_t>(1U << 20U);
  Queue tight{Context{{.memory_budget = keys.size() * sizeof(std::int32_t) * 11 / 10}}};
  const auto column = upload(tight, keys);
  EXPECT_THAT(error_of<OutOfMemory>([&] { sort(tight, column); }), mentions("budget"));
  EXPECT_TRUE(download(tight, column) == keys);
  EXPECT_EQ(download(tight, top_k(tight, column, 1).keys), std::vector{std::ranges::max(keys)});
}

TEST_P(SortTypesTest, NeverWaitsForTheDevice) {
  const auto keys = draw_keys<std::int32_t>(20'000);
  const auto column = upload(queue, keys);
  const auto [rows, top] = [&] {
    const DeviceOnlyScope scope{context};
    return std::pair{sorted_rows(queue, column), top_k(queue, column, 1, SortOrder::ascending)};
  }();
  EXPECT_EQ(download(queue, rows), order_of(keys, SortOrder::ascending));
  EXPECT_EQ(download(queue, top.keys), std::vector{std::ranges::min(keys)});
  EXPECT_THAT(error_of<InvalidArgument>([&] { sort(queue, column, column.slice(1)); }),
              mentions("20000 keys and 19999 values"));
}

}  // namespace
}  // namespace clrt::test
