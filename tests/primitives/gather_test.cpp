#include <algorithm>
#include <array>
#include <cstring>

#include "support/host_columns.hpp"

namespace clrt::test {
namespace {

class GatherTest : public ShapeTest {
 protected:
  /// Some are past the end of the source, and some are `no_row`.
  std::vector<RowId> random_rows(std::size_t count, std::size_t source_size) {
    std::vector<RowId> rows(count);
    for (RowId& row : rows) {
      row = random() % 16 == 0 ? no_row : static_cast<RowId>(random() % (source_size + 2));
    }
    return rows;
  }

  View<const RowId> upload_sliced(std::vector<RowId> rows) {
    rows.insert(rows.begin(), 0);
    return upload(queue, rows).slice(1);
  }

  template <class T>
  void check_elements(std::size_t source_size, std::size_t count) {
    std::vector<T> source(source_size + 1);
    for (T& element : source) {
      std::array<std::uint8_t, sizeof(T)> bytes{};
      std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
      std::memcpy(&element, bytes.data(), sizeof(T));
    }
    const auto rows = random_rows(count, source_size);
    std::vector<T> expected(count);
    std::ranges::transform(rows, expected.begin(),
                           [&](RowId row) { return row < source_size ? source[row + 1] : T{}; });
    EXPECT_EQ(download(queue, gather(queue, upload(queue, source).slice(1), upload_sliced(rows))),
              expected)
        << sizeof(T) << "-byte elements, " << count << " of " << source_size;
  }

  template <class Offset = std::int32_t, class T>
  void check_column(const Cells<T>& source, const std::vector<RowId>& rows) {
    Cells<T> expected;
    for (const RowId row : rows) {
      expected.push_back(row < source.size() ? source[row] : std::nullopt);
    }
    const Column result = gather(queue, upload_cells<Offset>(queue, source), upload_sliced(rows));
    EXPECT_EQ((download_cells<T, Offset>(queue, result)), expected) << rows.size();
  }

  Cells<std::string> random_strings(std::size_t size, unsigned null_percent) {
    return random_cells(random, size, null_percent, [&] {
      std::string text(random() % 4 == 0 ? 0 : random() % 20, ' ');
      std::ranges::generate(text, [&] { return static_cast<char>(random()); });
      return text;
    });
  }
};
CLRT_TEST_EACH_SHAPE(GatherTest);

TEST_P(GatherTest, RunsEveryKernel) {
  check_elements<std::int32_t>(1000, 3001);
  check_column(random_strings(500, 20), random_rows(3001, 500));
}

TEST_P(GatherTest, TakesElementsOfAnySize) {
  for (const std::size_t count : {0, 1, 2048, 2049, 20'001}) {
    for (const std::size_t source_size : {0, 777}) {
      check_elements<std::uint8_t>(source_size, count);
      check_elements<std::int32_t>(source_size, count);
      check_elements<std::int64_t>(source_size, count);
      check_elements<std::array<std::uint16_t, 3>>(source_size, count);
    }
  }
}

TEST_P(GatherTest, NumbersDoNotBlock) {
  const auto source = upload(queue, counting(100));
  const auto rows = upload(queue, std::vector<RowId>{5, no_row});
  const Counters before = context.counters();
  const Column result = gather(queue, Column{source}, rows);
  EXPECT_EQ((context.counters() - before).host_waits, 0U);
  EXPECT_EQ(download_cells<int>(queue, result), (Cells<int>{5, std::nullopt}));
}

TEST_P(GatherTest, CarriesNulls) {
  for (const std::size_t count : {0, 1, 8, 2047, 2048, 10'003}) {
    for (const auto& [size, nulls] : {std::pair{0U, 0U}, {300U, 0U}, {300U, 30U}, {9U, 100U}}) {
      const auto rows = random_rows(count, size);
      check_column(random_cells(random, size, nulls, [&] { return random(); }), rows);
      check_column(random_strings(size, nulls), rows);
      check_column<std::int64_t>(random_strings(size, nulls), rows);
    }
  }
}

TEST_P(GatherTest, TakesHugeStringsAmongEmptyOnes) {
  std::string huge(100'001, ' ');
  std::ranges::generate(huge, [&] { return static_cast<char>(random()); });
  std::vector<RowId> rows(30'000, 0);
  rows[7] = rows[20'000] = 1;
  rows[8] = rows[29'000] = 2;
  check_column(Cells<std::string>{"", huge, "x"}, rows);
}

TEST_P(GatherTest, CutsStringsWhoseOffsetsAreWrong) {
  const Column source{upload(queue, std::vector{-5, 2, 1, 99}), upload(queue, std::string{"abcd"})};
  const Column result = gather(queue, source, upload(queue, counting<RowId>(3)));
  EXPECT_EQ(download_cells<std::string>(queue, result), (Cells<std::string>{"ab", "", "bcd"}));
}

TEST_P(GatherTest, RefusesStringsThatPassTheirOffsets) {
  const Column source = upload_cells(queue, Cells<std::string>{std::string(1 << 20, 'x')});
  const auto rows = upload(queue, std::vector<RowId>(2048, 0));
  EXPECT_THAT(error_of<InvalidArgument>([&] { gather(queue, source, rows); }),
              mentions("2147483648 bytes", "64-bit offsets"));
}

TEST_P(GatherTest, AMissingRowIdStaysMissing) {
  const auto left_join = [&](const std::vector<int>& probe, const std::vector<int>& build) {
    return join(queue, upload(queue, probe), upload(queue, build), {JoinKind::left, true})
        .build_rows;
  };
  const auto first = left_join({20, 10}, {10, 20});
  const auto rows = gather(queue, first, left_join({5, 7}, {5, 6}));
  EXPECT_THAT(download(queue, rows), testing::ElementsAre(1, no_row));
  EXPECT_THAT(download(queue, gather(queue, rows.slice(1), rows)), testing::Each(no_row));
  const Column values = upload(queue, std::vector{111, 222});
  EXPECT_EQ(download_cells<int>(queue, gather(queue, values, rows)), (Cells<int>{222, {}}));
  EXPECT_THAT(download(queue, gather(queue, upload(queue, std::vector{3U, 4U}), rows)),
              testing::ElementsAre(4, 0));
}

}  // namespace
}  // namespace clrt::test
