#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "arrow/producer.hpp"

namespace clrt::test {
namespace {

using std::nullopt;
using RowPairs = std::vector<std::pair<std::optional<RowId>, std::optional<RowId>>>;

RowPairs sorted_pairs(const Exported& result) {
  const Cells<RowId> probe = cells_of<RowId>(*result.array.children[0]);
  const Cells<RowId> build = result.array.n_children == 2
                                 ? cells_of<RowId>(*result.array.children[1])
                                 : Cells<RowId>(probe.size());
  RowPairs pairs;
  for (std::size_t i = 0; i < probe.size(); ++i) pairs.emplace_back(probe[i], build.at(i));
  std::ranges::sort(pairs);
  return pairs;
}

/// The values of `sample` in the type of `format`, whose flat form is T.
template <class T>
Cells<T> converted(const Sample& sample, const std::string& format) {
  Producer producer;
  const auto types = ArrowKeyTypes::of_table({producer.column({format, 0, {"", ""}})});
  return cells_of<T>(ArrowKeys{{producer.column(sample)}, types}.host().columns().at(0));
}

/// Each power of two and its neighbours, from every integer type to every other.
template <class... Integers>
void check_integer_conversions(const std::string& formats) {
  std::size_t source = 0;
  const auto from = [&]<class From>(From) {
    std::vector<From> values;
    for (std::uint64_t power = 1; power != 0; power <<= 1U) {
      for (const std::uint64_t value : {power - 1, power, -power, ~power}) {
        values.push_back(static_cast<From>(value));
      }
    }
    const Sample sample = numbers(formats.substr(source++, 1), values);
    std::size_t target = 0;
    const auto to = [&]<class To>(To) {
      Cells<To> expected;
      for (const From value : values) {
        expected.push_back(std::in_range<To>(value) ? std::optional{static_cast<To>(value)}
                                                    : nullopt);
      }
      const std::string format = formats.substr(target++, 1);
      EXPECT_TRUE(converted<To>(sample, format) == expected) << sample.format << " to " << format;
    };
    (to(Integers{}), ...);
  };
  (from(Integers{}), ...);
}

TEST(ArrowConversion, IntegersKeepTheirValueOrBecomeNull) {
  check_integer_conversions<std::int8_t, std::uint16_t, std::int32_t, std::int64_t, std::uint64_t>(
      "cSilL");
}

TEST(ArrowConversion, UnitsAndScalesAreExact) {
  using Longs = Cells<std::int64_t>;
  const auto longs = [](const char* format, const std::vector<std::int64_t>& values) {
    return numbers(format, values);
  };
  EXPECT_EQ(converted<std::int64_t>(longs("tsm:", {-2000, -1, 1001, 0}), "tss:"),
            (Longs{-2, nullopt, nullopt, 0}));
  EXPECT_EQ(converted<std::int64_t>(longs("tss:UTC", {-3, 10'000'000'000}), "tsn:Asia/Tokyo"),
            (Longs{-3'000'000'000, nullopt}));
  EXPECT_EQ(converted<std::int64_t>(numbers<std::int32_t>("tdD", {-1, 2}), "tsm:"),
            (Longs{-86'400'000, 172'800'000}));
  EXPECT_EQ(converted<std::int32_t>(longs("tdm", {86'400'000, 43'200'000}), "tdD"),
            (Cells<std::int32_t>{1, nullopt}));
  EXPECT_EQ(converted<std::int64_t>(longs("d:9,3,64", {1500, 1501}), "d:12,1"),
            (Longs{15, nullopt}));
  EXPECT_EQ(converted<std::int64_t>(longs("l", {7, INT64_MAX}), "d:18,2"), (Longs{700, nullopt}));
  EXPECT_EQ(converted<std::int64_t>(longs("d:9,-30,64", {0, 1}), "d:9,30"), (Longs{0, nullopt}));
  EXPECT_EQ(converted<std::string>(longs("l", {-1}), "d:38,1"),
            Cells<std::string>{packed<std::int64_t>({-10, -1})});
}

TEST(ArrowConversion, Decimal256MeetsNarrowerNumbersOfItsScale) {
  const Sample wide{"d:39,0,256",
                    3,
                    {"", packed<std::int64_t>({-5, -1, -1, -1,  //
                                               -5, -1, 0, 0,    //
                                               7, 0, 1, 0})}};
  EXPECT_EQ(converted<std::int64_t>(wide, "l"), (Cells<std::int64_t>{-5, nullopt, nullopt}));
  EXPECT_EQ(converted<std::string>(numbers<std::int8_t>("c", {-5}), "d:39,0,256"),
            Cells<std::string>{packed<std::int64_t>({-5, -1, -1, -1})});
}

TEST(ArrowHash, EqualKeysShareOneWhateverTheirTypes) {
  Producer producer;
  const auto hashes = [&](const Sample& sample) { return hash_keys({producer.column(sample)}); };
  const auto integers = hashes(numbers<std::int8_t>("c", {-3, 0, 100, 1}, "1110"));
  EXPECT_EQ(std::set(integers.begin(), integers.end()).size(), 4U);
  EXPECT_EQ(hashes(numbers<float>("f", {-3, -0.0F, 100, 2}, "1110")), integers);
  EXPECT_EQ(hashes(numbers<std::int64_t>("d:9,2,64", {-300, 0, 10'000, 3}, "1110")), integers);
  EXPECT_EQ(hashes(encoded(numbers<std::int8_t>("c", {2, 1, 0, 3}),
                           numbers<std::int64_t>("l", {100, 0, -3, 4}, "1110"))),
            integers);
  EXPECT_EQ(hashes({"n", 1}).at(0), integers[3]);
  EXPECT_EQ(hashes({"d:39,0,256", 1, {"", packed<std::int64_t>({-3, -1, -1, -1})}}).at(0),
            integers[0]);
  EXPECT_EQ(hashes(numbers<double>("g", {0x1p63, NAN})),
            (std::vector{hashes(numbers<std::uint64_t>("L", {1ULL << 63U})).at(0),
                         hashes(numbers<float>("f", {-NAN})).at(0)}));
  EXPECT_EQ(hashes(numbers<std::int32_t>("tdD", {-2})),
            hashes(numbers<std::int64_t>("tsn:", {-172'800'000'000'000})));
  EXPECT_EQ(hashes(strings({"", "more than twelve bytes"})),
            hashes(string_views({"", "more than twelve bytes"})));
}

TEST(ArrowHash, TheOrderOfColumnsCounts) {
  Producer producer;
  const auto hashes = hash_keys({producer.column(numbers<std::int8_t>("c", {1, 2})),
                                 producer.column(numbers<std::int8_t>("c", {2, 1}))});
  EXPECT_NE(hashes.at(0), hashes.at(1));
}

TEST(ArrowConversion, FloatsEqualOnlyWhatTheyHoldExactly) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(converted<std::int64_t>(numbers<double>("g", {-0.0, 2.5, -0x1p63, 0x1p63, NAN}), "l"),
            (Cells<std::int64_t>{0, nullopt, INT64_MIN, nullopt, nullopt}));
  EXPECT_EQ(converted<double>(numbers<std::int64_t>("l", {1LL << 53, (1LL << 53) + 1}), "g"),
            (Cells<double>{0x1p53, nullopt}));
  EXPECT_EQ(converted<float>(numbers<double>("g", {0.5, 0.1, 1e300, infinity}), "f"),
            (Cells<float>{0.5F, nullopt, nullopt, INFINITY}));
}

TEST(ArrowConversion, RefusesByName) {
  Producer producer;
  const auto refusal = [&](const char* a, const char* b) {
    return error_of<InvalidArgument>([&] {
      return ArrowKeyTypes::of_join({producer.column({a, 0, {"", "", ""}, 0, "k"})},
                                    {producer.column({b, 0, {"", "", ""}})});
    });
  };
  EXPECT_THAT(refusal("i", "u"), mentions("compare column 'k' (int32) with a column of string"));
  EXPECT_THAT(refusal("tsu:", "tsu:UTC"), mentions("(timestamp[us])", "timestamp[us, tz=UTC]"));
  EXPECT_THAT(refusal("tDs", "l"), mentions("duration[s]", "int64"));
  EXPECT_THAT(refusal("b", "C"), mentions("bool", "uint8"));
  EXPECT_THAT(refusal("d:5,2", "g"), mentions("decimal128(5, 2)", "float64"));
  EXPECT_THAT(refusal("d:40,2,256", "d:40,3,256"), mentions("(40, 2)", "decimal256(40, 3)"));
  EXPECT_THAT(refusal("+l", "i"), mentions("column 'k' (list) cannot be a key"));

  const ArrowColumn one = producer.column(strings({"a"}));
  const ArrowColumn two = producer.column(strings({"a", "b"}));
  const auto keys_refusal = [&](const std::vector<ArrowColumn>& columns) {
    return error_of<InvalidArgument>([&] {
      return ArrowKeys{columns, ArrowKeyTypes::of_table({one, one})};
    });
  };
  EXPECT_THAT(keys_refusal({one}), mentions("has 1 columns, and the other's 2"));
  EXPECT_THAT(keys_refusal({one, two}), mentions("have 1 and 2 rows"));
}

class ArrowJoin : public DeviceTest {
 protected:
  /// Up to 300 rows in sliced chunks, with nulls. Values start at -2, which wraps if unsigned.
  template <class T>
  ArrowColumn draw(const char* format, Cells<T>& cells) {
    std::vector<Sample> chunks;
    for (int chunk = 0; chunk < 3; ++chunk) {
      std::vector<T> values(1 + random() % 100);
      std::string valid;
      for (T& value : values) {
        value = static_cast<T>(random() % 40 - 2);
        valid += random() % 8 == 0 ? '0' : '1';
        if (valid.size() > 1) cells.push_back(valid.back() == '1' ? std::optional{value} : nullopt);
      }
      chunks.push_back(sliced(numbers(format, values, valid), 1, std::ssize(values) - 1));
    }
    return producer.chunked(chunks);
  }

  Producer producer;
};

RowPairs nested_loops(const Cells<std::int32_t>& probe, const Cells<std::uint32_t>& build,
                      JoinKind kind, bool nulls_equal) {
  using enum JoinKind;
  RowPairs pairs;
  std::vector<bool> build_matched(build.size());
  for (RowId p = 0; p < probe.size(); ++p) {
    bool matched = false;
    for (RowId b = 0; b < build.size(); ++b) {
      const bool equal = probe[p] && build[b] ? std::cmp_equal(*probe[p], *build[b])
                                              : nulls_equal && !probe[p] && !build[b];
      if (!equal) continue;
      matched = build_matched[b] = true;
      if (kind != semi && kind != anti) pairs.emplace_back(p, b);
    }
    if (matched ? kind == semi : kind == left || kind == full || kind == anti) {
      pairs.emplace_back(p, nullopt);
    }
  }
  for (RowId b = 0; b < build.size() && (kind == right || kind == full); ++b) {
    if (!build_matched[b]) pairs.emplace_back(nullopt, b);
  }
  std::ranges::sort(pairs);
  return pairs;
}

TEST_F(ArrowJoin, AgreesWithNestedLoopsAcrossSigns) {
  for (int round = 0; round < 36; ++round) {
    const auto kind = static_cast<JoinKind>(round % 6);
    const bool nulls_equal = round >= 18;
    Cells<std::int32_t> probe;
    Cells<std::uint32_t> build;
    const ArrowColumn probe_column = draw("i", probe);
    const ArrowColumn build_column = draw("I", build);

    Exported result;
    const HostJoinResult summary =
        join(queue, {probe_column}, {build_column}, &result.schema, &result.array,
             {.kind = kind, .nulls_equal = nulls_equal, .chunk_size = 500});
    const RowPairs expected = nested_loops(probe, build, kind, nulls_equal);
    EXPECT_EQ(summary.size, expected.size());
    ASSERT_EQ(sorted_pairs(result), expected) << "round " << round;
  }
}

TEST_F(ArrowJoin, AValueThatDoesNotFitIsNoNull) {
  const std::vector build{producer.column(numbers<std::uint32_t>("I", {0, 7}, "01"))};
  const std::vector probe{producer.column(numbers<std::int64_t>("l", {-1, 7, 0}, "110"))};
  const TableOptions options{.nulls_equal = true};
  const auto types = ArrowKeyTypes::of_table(build, options);
  const LookupTable table{queue, borrow(queue, ArrowKeys{build, types}.host()), options};

  const ArrowKeys keys{probe, types};
  Exported result;
  export_matches(queue, table.probe(queue, borrow(queue, keys.host()), {JoinKind::left}),
                 JoinKind::left, &result.schema, &result.array);
  EXPECT_EQ(sorted_pairs(result), (RowPairs{{0, nullopt}, {1, 1}, {2, 0}}));
}

TEST_F(ArrowJoin, AFieldOfTheResultOutlivesIt) {
  ArrowArray moved{};
  {
    Exported result;
    export_matches(queue, {upload(queue, counting<RowId>(2)), upload(queue, counting<RowId>(2, 5))},
                   JoinKind::inner, &result.schema, &result.array);
    EXPECT_STREQ(result.schema.children[1]->name, "build_row");
    moved = std::exchange(*result.array.children[1], {});
  }
  EXPECT_EQ(cells_of<RowId>(moved), (Cells<RowId>{5, 6}));
  moved.release(&moved);
  EXPECT_EQ(moved.release, nullptr);
}

}  // namespace
}  // namespace clrt::test
