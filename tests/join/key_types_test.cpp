// Keys of every type, in several columns, with nulls.
#include <bit>
#include <cmath>
#include <limits>

#include "join/layouts.hpp"
#include "join/reference.hpp"

namespace clrt::test {
namespace {

using Type = ColumnType;

template <class Offset = std::int32_t>
Column upload_strings(Queue& queue, const std::vector<std::string>& strings,
                      const Validity& validity = {}) {
  std::string bytes = "??";
  std::vector<Offset> offsets{2};
  for (const std::string& string : strings) {
    offsets.push_back(static_cast<Offset>((bytes += string).size()));
  }
  return {upload_sliced(queue, offsets),
          upload_sliced(queue, std::vector(bytes.begin(), bytes.end())), validity};
}

/// Keys as small numbers, each of which stands for one value in any type.
class KeyTypes : public ShapeTest {
 protected:
  using Ids = std::vector<std::optional<int>>;  // of one column
  using Row = std::vector<std::optional<int>>;

  Ids draw(std::size_t rows, int values, unsigned percent_null) {
    Ids ids(rows);
    for (auto& id : ids) {
      if (random() % 100 >= percent_null) id = static_cast<int>(random() % values);
    }
    return ids;
  }

  /// Both zeros stand for one id, and any NaN for another. Integers use their highest bits too.
  template <class T>
  T number_for(int id) {
    if constexpr (std::is_floating_point_v<T>) {
      const T sign = random() % 2 == 0 ? 1 : -1;
      if (id == 0) return sign * 0;
      if (id == 1)
        return std::copysign(static_cast<T>(std::nan(sign > 0 ? "" : "0x7fffffffffff")), sign);
      return id == 2 ? std::numeric_limits<T>::infinity() : static_cast<T>(id - 50.5);
    } else {
      return static_cast<T>(std::rotr(static_cast<std::make_unsigned_t<T>>(id - 3), 1));
    }
  }

  /// What lies under a null is some other row's value.
  Column upload_column(Type type, const Ids& ids) {
    std::vector<std::uint8_t> bits(ids.size() / 8 + 2);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (ids[i]) bits[(i + 3) / 8] |= static_cast<std::uint8_t>(1U << (i + 3) % 8);
    }
    const bool has_nulls = std::count(ids.begin(), ids.end(), std::nullopt) != 0;
    const Validity validity = has_nulls ? Validity{upload_sliced(queue, bits), 3} : Validity{};
    const auto values = [&](const auto& value_for) {
      std::vector<decltype(value_for(0))> result;
      for (const auto& id : ids) result.push_back(value_for(id.value_or(random() % 5)));
      return result;
    };
    const auto numbers = [&]<class T>(T) {
      return Column{upload_sliced(queue, values([&](int id) { return number_for<T>(id); })),
                    validity};
    };
    const auto text = [](int id) {
      return id == 0 ? "" : std::string(id % 23, '\0') + std::to_string(id / 23);
    };
    switch (type) {
      case Type::int8:
        return numbers(std::int8_t{});
      case Type::uint16:
        return numbers(std::uint16_t{});
      case Type::int32:
        return numbers(std::int32_t{});
      case Type::uint64:
        return numbers(std::uint64_t{});
      case Type::float32:
        return numbers(float{});
      case Type::float64:
        return numbers(double{});
      case Type::string:
        return upload_strings(queue, values(text), validity);
      default:
        return upload_strings<std::int64_t>(queue, values(text), validity);
    }
  }

  struct Side {
    std::vector<Column> columns;
    std::vector<std::optional<Row>> rows;
  };

  Side draw_side(const std::vector<Type>& types, std::size_t rows, int values,
                 unsigned percent_null, bool nulls_equal) {
    Side side{{}, std::vector<std::optional<Row>>(rows, Row{})};
    for (const Type type : types) {
      const Ids ids = draw(rows, values, percent_null);
      side.columns.push_back(upload_column(type, ids));
      for (std::size_t i = 0; i < rows; ++i) {
        if (!ids[i] && !nulls_equal) side.rows[i].reset();
        if (side.rows[i]) side.rows[i]->push_back(ids[i]);
      }
    }
    return side;
  }

  /// Tries each way of having nulls, with each kind of join once or more.
  void check(const std::vector<Type>& types, std::size_t most_rows = 3000, int most_values = 200) {
    constexpr std::array<std::array<unsigned, 2>, 5> percents_null{
        {{0, 0}, {10, 0}, {0, 10}, {10, 10}, {95, 95}}};
    for (unsigned round = 0; round < 2 * percents_null.size(); ++round) {
      SCOPED_TRACE(to_string(types.front()) + ", round " + std::to_string(round));
      const bool nulls_equal = round % 2 != 0;
      const auto [build_nulls, probe_nulls] = percents_null[round / 2];
      const int values = types.size() == 1 ? most_values : std::min(most_values, 12);
      const std::size_t build_rows = 1 + random() % (round % 3 == 0 ? 8 : most_rows / 10);
      const Side build = draw_side(types, build_rows, values, build_nulls, nulls_equal);
      const Side probe = draw_side(types, random() % most_rows, values, probe_nulls, nulls_equal);
      const ReferenceJoin reference{build.rows, probe.rows};
      const LookupTable table{queue, build.columns, {nulls_equal}};
      expect_kind(queue, table, probe.columns, reference, all_kinds[next_kind++ % 6]);
      expect_kind(queue, table, probe.columns, reference, JoinKind::full);
      expect_lookups(queue, table, probe.columns, reference);
      expect_one_call(queue, probe.columns, build.columns, reference,
                      {all_kinds[next_kind % 6], round % 3 == 2, nulls_equal});
    }
  }

  std::size_t next_kind = 0;
};
CLRT_TEST_EACH_SHAPE(KeyTypes);

TEST_P(KeyTypes, OneColumnOfEachType) {
  for (const Type type : {Type::int8, Type::uint16, Type::int32, Type::uint64, Type::float32,
                          Type::float64, Type::string, Type::large_string}) {
    check({type});
  }
}

TEST_P(KeyTypes, SeveralColumns) {
  check({Type::int8, Type::uint16});
  check({Type::int32, Type::int32});
  check({Type::uint64, Type::string, Type::float64});
}

TEST_P(KeyTypes, OnAPartitionedTable) {
  force(context, Slicing::local);
  check({Type::int32});
  check({Type::int32, Type::int32});
  check({Type::string});
}

TEST_P(KeyTypes, EqualFingerprintsAreToldApart) {
  detail::table_policy(context).fingerprint_mask = 0;
  const LookupTable table{queue, upload_strings(queue, {"AC", "CA"})};
  EXPECT_EQ(download_pairs(queue, table.probe(queue, upload_strings(queue, {"CA", "AA"}))),
            (Pairs{{0, 1}}));
  detail::table_policy(context).fingerprint_mask = 5;
  check({Type::string}, 300, 8);
  check({Type::uint64, Type::uint64}, 300, 3);
}

TEST_P(KeyTypes, EveryKernelAtASmallSize) {
  detail::table_policy(context).fingerprint_mask = 1;
  const Side build = draw_side({Type::string}, 40, 3, 10, false);
  const Side probe = draw_side({Type::string}, 70, 5, 10, false);
  const LookupTable table{queue, build.columns};
  expect_kind(queue, table, probe.columns, {build.rows, probe.rows}, JoinKind::full);
  expect_lookups(queue, table, probe.columns, {build.rows, probe.rows});

  const Side bytes = draw_side({Type::int8}, 100, 200, 0, false);
  const LookupTable packed{queue, bytes.columns};
  const Buffer<std::uint64_t> count{queue, 1};
  packed.probe_into(queue, bytes.columns, {{}, {}, count, Buffer<std::uint32_t>{queue, 1}});
  EXPECT_EQ(download(queue, count).front(), ReferenceJoin(bytes.rows, bytes.rows).pairs().size());
}

TEST_P(KeyTypes, ZerosAreEqualAndSoAreNaNs) {
  const auto odd_nan = std::bit_cast<double>(0xfff0000000000123);
  const LookupTable table{queue, upload(queue, std::vector{0.0, std::nan("")})};
  const auto probe = upload(queue, std::vector{-0.0, odd_nan, HUGE_VAL});
  EXPECT_EQ(download_pairs(queue, table.probe(queue, probe, {.ordered = true})),
            (Pairs{{0, 0}, {1, 1}}));
}

TEST_P(KeyTypes, TheTwoTypesOfStringMixAndTheTableKeepsItsOwnCopy) {
  const auto bytes = upload(queue, std::vector{'a', 'b'});
  const LookupTable table{queue, Column{upload(queue, std::vector{0, 1, 2}), bytes}};
  fill(queue, bytes, 'z');
  const Column probe = upload_strings<std::int64_t>(queue, {"b", "z"});
  EXPECT_EQ(download(queue, table.first_match(queue, probe)), (std::vector{1U, no_row}));
}

TEST_P(KeyTypes, ATableOfASliceKeepsOnlyThatSlice) {
  std::vector<std::string> strings(2000, std::string(500, 'x'));
  strings[1001] = "y";
  const Column column = upload_strings(queue, strings);
  const std::size_t before = context.memory().used_bytes;
  const LookupTable table{queue, column.slice(1000, 2)};
  EXPECT_LT(context.memory().used_bytes - before, 20'000U);
  EXPECT_THAT(download(queue, table.first_match(queue, column.slice(1001, 2))),
              testing::ElementsAre(1, 0));
}

TEST_P(KeyTypes, WildOffsetsReadNothingOutOfBounds) {
  const Column wild{upload(queue, std::vector{0, 1 << 30, 1, 2, -5}),
                    upload(queue, std::vector{'a', 'b'})};
  const LookupTable table{queue, upload_strings(queue, {"ab", "", "b"})};
  EXPECT_THAT(download(queue, table.first_match(queue, wild.slice(0, 3))),
              testing::ElementsAre(0, 1, 2));
  EXPECT_THAT(download(queue, table.first_match(queue, wild.slice(3, 1))), testing::ElementsAre(1));
  const Column falling{upload(queue, std::vector{1, -1}), wild.bytes()};
  EXPECT_THAT(download(queue, table.first_match(queue, falling)), testing::ElementsAre(1));
}

TEST_P(KeyTypes, MismatchesNameBothSides) {
  const auto ints = upload(queue, std::vector{1, 2});
  const Column strings = upload_strings(queue, {"a", "b"});
  const LookupTable table{queue, {ints, strings}};
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                table.contains(queue, {strings, ints});
              }),
              mentions("are int32, string and", "are string, int32"));
  EXPECT_THROW(table.probe(queue, ints), InvalidArgument);
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                Keys{ints, ints.slice(1)};
              }),
              mentions("2 rows", "another 1"));
  EXPECT_THROW(Keys{std::vector<Column>{}}, InvalidArgument);
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                Column(ints, {upload(queue, std::vector<std::uint8_t>{1}), 7});
              }),
              mentions("8 validity bits", "2 rows"));
  EXPECT_THAT(error_of<InvalidArgument>([&] { strings.values<int>(); }),
              mentions("string", "int32"));
  EXPECT_THROW(strings.slice(1, 2), InvalidArgument);
  const View<const std::int8_t> too_long{detail::RawView{nullptr, 0, max_rows + 1, 1}};
  EXPECT_THAT(error_of<InvalidArgument>([&] { Keys{too_long}; }), mentions("a row id holds"));
}

}  // namespace
}  // namespace clrt::test
