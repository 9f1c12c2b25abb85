// The values and the errors of expressions.
#include <cmath>
#include <random>

#include "query/examples.hpp"

namespace clrt::test {
namespace {

using namespace query;
using ExpressionTest = DeviceTest;

TEST_F(ExpressionTest, LogicHasThreeValues) {
  const Expr a = col("a");
  const Expr n = col("n");
  expect_columns(queue, {{"a", Nullable<bool>{true, false, none}}, {"n", Nullable<bool>(3)}},
                 {{n || a, "bool: true, null, null"},
                  {n && a, "bool: null, false, null"},
                  {!a, "bool: false, true, null"},
                  {a || null(), "bool: true, null, null"},
                  {a.is_null(), "bool: false, false, true"},
                  {when(a, 1, 2), "int32: 1, 2, 2"},
                  {coalesce({n, a, true}), "bool: true, false, true"},
                  {when(a, 1, 2).is_in({1, null()}), "bool: true, null, null"}});
}

TEST_F(ExpressionTest, ComparesAcrossSignsAndScales) {
  const Table table{{"u", std::vector<std::uint32_t>{0, 7, UINT32_MAX}},
                    {"big", std::vector<std::uint64_t>{UINT64_MAX, (1ULL << 53U) + 1, 5}},
                    {"i", std::vector<std::int64_t>{-1, INT64_MAX, 5}},
                    {"cents", std::vector{-100, 700, 499}, Type::decimal(5, 2)},
                    {"huge", std::vector{units_of(std::string(38, '9')), units_of("7"),
                                         units_of('-' + std::string(38, '9'))}},
                    {"x", std::vector{std::nan(""), 0x1p53, -0.0}}};
  expect_columns(queue, table,
                 {{col("u") > -1, "bool: true, true, true"},
                  {col("big") > col("i"), "bool: true, false, false"},
                  {col("big") == col("i"), "bool: false, false, true"},
                  {col("cents") == col("u"), "bool: false, true, false"},
                  {col("cents") < decimal("4.991"), "bool: true, false, true"},
                  {col("huge") > col("cents"), "bool: true, false, false"},
                  {col("huge") == col("cents"), "bool: false, true, false"},
                  {col("big") > col("x"), "bool: false, true, true"},
                  {col("x") == col("x"), "bool: true, true, true"},
                  {col("x") > HUGE_VAL, "bool: true, false, false"},
                  {col("x").is_in({0.0, -std::nan("")}), "bool: true, false, true"},
                  {col("u").is_in({-1, 7}), "bool: false, true, false"},
                  {col("cents").is_in({5, 7}), "bool: false, true, false"},
                  {col("i").between(-1, 5), "bool: true, false, true"}});
}

TEST_F(ExpressionTest, ALongDecimalBecomesTheNearestFloat) {
  std::mt19937_64 random{5};
  for (const int scale : {0, 18, 30}) {
    std::vector<Decimal128> units;
    std::vector<double> nearest;
    for (std::size_t row = 0; row < 2000; ++row) {
      std::string digits = row % 2 == 0 ? "-" : "";
      for (std::size_t place = 0; place <= row % 38; ++place)
        digits += row % 3 == 0 && place > 5 ? '0' : static_cast<char>('1' + random() % 9);
      units.push_back(units_of(digits));
      nearest.push_back(std::stod(digits + "e-" + std::to_string(scale)));
    }
    const Table table{{"x", units, Type::decimal(38, scale)}};
    const Query cast = from(table).select({col("x").cast(ColumnType::float64).as("x")});
    EXPECT_EQ(cast.run(queue)["x"].values<double>(), nearest) << scale;
    EXPECT_EQ(table["x"].values<double>(), nearest) << scale;
  }
}

TEST_F(ExpressionTest, AFloatKeepsItsValueAsALongDecimal) {
  const Table table{{"x", std::vector{1234.5, -0.25}}, {"big", std::vector{0x1p53 - 1, -1.115}}};
  expect_columns(
      queue, table,
      {{col("x").cast(Type::decimal(38, 18)),
        "decimal(38, 18): 1234.500000000000000000, -0.250000000000000000"},
       {col("x").cast(Type::decimal(38, 30)),
        "decimal(38, 30): 1234.5" + std::string(29, '0') + ", -0.25" + std::string(28, '0')},
       {col("big").cast(Type::decimal(20, 2)), "decimal(20, 2): 9007199254740991.00, -1.12"}});
}

TEST_F(ExpressionTest, CalculatesWithIntegersAndDecimals) {
  const Table table{{"a", std::vector{300, -250, 1}, Type::decimal(5, 2)},
                    {"b", std::vector{400, 100, 3}, Type::decimal(5, 2)},
                    {"i", std::vector{7, -7, 0}},
                    {"u", std::vector<std::uint64_t>{2, 4, UINT64_MAX}},
                    {"x", std::vector{2.5, -0.5, 1.26}}};
  const Expr a = col("a");
  const Expr i = col("i");
  expect_columns(queue, table,
                 {{a / col("b"), "decimal(11, 6): 0.750000, -2.500000, 0.333333"},
                  {a * col("b"), "decimal(10, 4): 12.0000, -2.5000, 0.0003"},
                  {1 - a, "decimal(6, 2): -2.00, 3.50, 0.99"},
                  {a % decimal("0.7"), "decimal(5, 2): 0.20, -0.40, 0.01"},
                  {round(a), "decimal(4, 0): 3, -3, 0"},
                  {abs(a).cast(ColumnType::int8), "int8: 3, 3, 0"},
                  {i / 2, "int32: 3, -3, 0"},
                  {i % 2, "int32: 1, -1, 0"},
                  {i / col("u"), "decimal(20, 0): 3, -1, 0"},
                  {i - col("u"), "decimal(21, 0): 5, -11, -18446744073709551615"},
                  {col("u") - 1, "uint64: 1, 3, 18446744073709551614"},
                  {col("x").cast(ColumnType::int32), "int32: 3, -1, 1"},
                  {col("x").cast(Type::decimal(3, 1)), "decimal(3, 1): 2.5, -0.5, 1.3"},
                  {round(col("x"), 1), "float64: 2.5, -0.5, 1.3"},
                  {i / 0.0, "float64: inf, -inf, nan"},
                  {a.cast(ColumnType::float64), "float64: 3, -2.5, 0.01"}});
}

TEST_F(ExpressionTest, RoundsInEachWay) {
  const std::string zeros(25, '0');
  const Table table{
      {"a", std::vector{25, -25, -35}, Type::decimal(2, 1)},
      {"huge", std::vector{units_of('1' + zeros + '5'), units_of("-15"), units_of("25")}},
      {"i", std::vector{7, -7, INT32_MIN}},
      {"x", std::vector{2.5, -2.5, -3.5}}};
  const Expr a = col("a");
  using enum Rounding;
  expect_columns(
      queue, table,
      {{round(a, 0, half_even), "decimal(2, 0): 2, -2, -4"},
       {round(a, 0, down), "decimal(2, 0): 2, -3, -4"},
       {round(a, 0, towards_zero), "decimal(2, 0): 2, -2, -3"},
       {round(col("x"), 0, half_even), "float64: 2, -2, -4"},
       {quotient(col("i"), 2, 0, down), "int32: 3, -4, -1073741824"},
       {quotient(a, 20, 2, half_even), "decimal(4, 2): 0.12, -0.12, -0.18"},
       {quotient(a, 2, 0, half_away), "decimal(2, 0): 1, -1, -2"},
       {quotient(col("huge"), 10, 0, half_even), "decimal(38, 0): 1" + zeros + ", -2, 2"}});
  EXPECT_THAT(error_of_running(queue, from(table).select({quotient(col("i"), 0, 0, down)})),
              mentions("divides by zero"));
}

TEST_F(ExpressionTest, FindsAPartAtEachPlaceOfAString) {
  std::vector<std::string> strings;
  for (std::size_t size = 0; size < 30; ++size) {
    for (std::size_t place = 0; place <= size; ++place) {
      for (const char* part : {"abc", "axc", "ab"})
        strings.push_back(std::string(size, 'a').insert(place, part));
    }
  }
  const Table result = from({Field{"s", strings}}).select({col("s").contains("abc")}).run(queue);
  const std::vector<bool> found = result.fields().front().values<bool>();
  for (std::size_t row = 0; row < strings.size(); ++row)
    EXPECT_EQ(found[row], strings[row].find("abc") != std::string::npos) << strings[row];
}

TEST_F(ExpressionTest, DecimalsHaveUpTo38Digits) {
  const Table table{
      {"a", std::vector{units_of("1234567890123456789"), units_of("-9999999999999999999")},
       Type::decimal(19, 4)},
      {"b",
       std::vector{units_of("12345678901234567890123456789012345678"),
                   units_of("-99999999999999999999999999999999999994")},
       Type::decimal(38, 10)}};
  const Expr b = col("b");
  expect_columns(
      queue, table,
      {{col("a") * col("a"),
        "decimal(38, 8): 15241578753238836750190519987.50190521, "
        "999999999999999999800000000000.00000001"},
       {b - decimal("0.0000000005"),
        "decimal(38, 10): 1234567890123456789012345678.9012345673, "
        "-9999999999999999999999999999.9999999999"},
       {b / 7,
        "decimal(38, 10): 176366841446208112716049382.7001763668, "
        "-1428571428571428571428571428.5714285713"},
       {b % 1000, "decimal(38, 10): 678.9012345678, -999.9999999994"},
       {round(b, 2),
        "decimal(31, 2): 1234567890123456789012345678.90, -10000000000000000000000000000.00"},
       {b == decimal("1234567890123456789012345678.9012345678"), "bool: true, false"}});
}

TEST_F(ExpressionTest, OverflowIsAnErrorThatNamesTheExpression) {
  const Query rows = from(
      {{"n", std::vector{1, INT32_MIN}},
       {"u", std::vector<std::uint64_t>{1, 0}},
       {"x", std::vector{1.0, std::nan("")}},
       {"nines", std::vector{units_of("1"), units_of(std::string(38, '9'))}},
       {"tenths", std::vector<std::int64_t>{1, 999'999'999'999'999'995}, Type::decimal(18, 1)}});
  const auto error = [&](const Expr& one) { return error_of_running(queue, rows.select({one})); };
  EXPECT_THAT(error(col("n") * 2), mentions("n * 2 overflows int32", "a wider type"));
  EXPECT_THAT(error(col("n") / -1), mentions("n / -1 overflows int32"));
  EXPECT_THAT(error(col("n") / 0), mentions("n / 0 divides by zero"));
  EXPECT_THAT(error(col("u") - 1), mentions("u - 1 overflows uint64"));
  EXPECT_THAT(error(col("x").cast(ColumnType::int64)), mentions("x.cast(int64) overflows"));
  EXPECT_THAT(error(col("nines") + 1), mentions("nines + 1 overflows decimal(38, 0)"));
  EXPECT_THAT(error(col("nines") * 4), mentions("nines * 4 overflows"));
  EXPECT_THAT(error(col("tenths").cast(Type::decimal(17, 0))),
              mentions("overflows decimal(17, 0)"));
}

TEST_F(ExpressionTest, WrapsWhereAsked) {
  const Expr n = col("n");
  const Expr big = col("big");
  expect_columns(queue,
                 {{"n", std::vector{INT32_MAX, INT32_MIN}},
                  {"big", std::vector<std::int64_t>{INT64_MAX, INT64_MIN}}},
                 {{wrapping(n + 1), "int32: -2147483648, -2147483647"},
                  {wrapping(abs(n) * 3), "int32: 2147483645, -2147483648"},
                  {wrapping(n.cast(ColumnType::uint8)), "uint8: 255, 0"},
                  {wrapping(big * big), "int64: 1, 0"},
                  {wrapping(big / -1), "int64: -9223372036854775807, -9223372036854775808"},
                  {big % -1, "int64: 0, 0"}});
}

TEST_F(ExpressionTest, RowsThatAreNotEvaluatedRaiseNoError) {
  const Table table{{"n", std::vector{6, INT32_MAX, 5}}, {"d", Nullable<int>{3, 0, none}}};
  const Expr d = col("d");
  const Expr quotient = col("n") / d;
  expect_columns(queue, table,
                 {{when(d != 0, quotient, 0), "int32: 2, 0, 0"},
                  {when(d == 0, 0, quotient), "int32: 2, 0, null"},
                  {d != 0 && quotient > 1, "bool: true, false, null"},
                  {d == 0 || quotient > 2, "bool: false, true, null"},
                  {coalesce({d, col("n") + 1}), "int32: 3, 0, 6"}});
  EXPECT_EQ(rows_of(from(table).filter(d != 0 && quotient > 0).select({quotient}).run(queue)),
            Texts{"2"});
}

TEST_F(ExpressionTest, StoredValuesAreCheckedAgainstTheirType) {
  const Query rows = from({{"price", std::vector{999, 1000}, Type::decimal(3, 1)},
                           Field{"city", std::vector{0, -1}}.with_dictionary({"Oslo"})});
  EXPECT_THAT(error_of_running(queue, rows.select({col("price") * 2})),
              mentions("'price'", "more digits than decimal(3, 1)"));
  EXPECT_THAT(error_of_running(queue, rows.select({col("city") == "Oslo"})),
              mentions("'city'", "outside its dictionary"));
}

TEST_F(ExpressionTest, KnowsTheCalendar) {
  const Expr d = col("d");
  const Expr t = col("t");
  expect_columns(
      queue,
      {{"d", std::vector{-1, 11'016, -719'469}, Type::date()},
       {"t", std::vector<std::int64_t>{-1, 0, INT64_MIN}, Type::timestamp(TimeUnit::nanoseconds)}},
      {{year(d) * 10'000 + month(d) * 100 + day(d), "int32: 19691231, 20000229, 229"},
       {year(t) * 10'000 + month(t) * 100 + day(t), "int32: 19691231, 19700101, 16770921"},
       {t.cast(Type::date()), "date: 1969-12-31, 1970-01-01, 1677-09-21"},
       {t.cast(Type::timestamp(TimeUnit::seconds)),
        "timestamp[s]: 1969-12-31 23:59:59, 1970-01-01 00:00:00, 1677-09-21 00:12:43"},
       {d + 1, "date: 1970-01-01, 2000-03-01, 0000-03-01"},
       {d - date(1970, 1, 2), "int32: -2, 11015, -719470"},
       {d < t, "bool: true, false, true"},
       {t >= timestamp(0, TimeUnit::milliseconds), "bool: false, true, false"}});
}

TEST_F(ExpressionTest, PlainAndCodedStringsAreAlike) {
  const Field plain{"s", Nullable<std::string>{"a\nb", "ö", "", none, "Zürich"}};
  const Expr s = col("s");
  for (const Field& field : {plain, plain.dictionary_coded()}) {
    expect_columns(
        queue, {field},
        {{s.like("a%b"), "bool: true, false, false, null, false"},
         {s.like("_"), "bool: false, true, false, null, false"},
         {s.starts_with("Zü") || s.ends_with("b"), "bool: true, false, false, null, true"},
         {s.contains("") && s != "absent", "bool: true, true, true, null, true"},
         {s > "a", "bool: true, true, false, null, false"},
         {s.is_in({"", "ö", "x"}), "bool: false, true, true, null, false"},
         {s.substring(1, 2), "string: \nb, , , null, ür"},
         {coalesce({when(s == "", "empty", s), "?"}), "string: a\nb, ö, empty, ?, Zürich"}});
  }
}

TEST_F(ExpressionTest, NamesAndLiteralsStayText) {
  const Texts names{"\"; } */ #error\n", "row", "fault", "kernel", "$ @ #", "", "1", "ö\\"};
  const std::string literal{"\" */ \\\n$\0end", 12};
  std::vector<Field> fields{{"text", Texts{literal, literal.substr(0, 8)}}};
  Expr total = 0;
  for (const std::string& name : names) {
    fields.emplace_back(name, std::vector{1, 2});
    total = total + col(name);
  }
  const Query sums =
      from(fields).filter(col("text") == literal).select({total.as(literal), literal});
  const Table result = sums.run(queue);
  EXPECT_EQ(result.fields().front().name(), literal);
  EXPECT_EQ(rows_of(result), Texts{"8 " + literal});
}

TEST_F(ExpressionTest, CallsTheUsersFunctions) {
  const Table table{{"n", Nullable<int>{12, none, 0}}, {"s", Texts{"abc", "", "ö"}}};
  const Expr n = col("n");
  const std::string shared =
      "int twice(int n) { return 2 * n; }  // and(so) {\n"
      "int four_times(int n) { return twice(twice(n)); }\n"
      "int six_times(int n) { return 3 * twice(n); }\n";
  const Type int32 = ColumnType::int32;
  expect_columns(
      queue, table,
      {{call("int check(int n) { return n + 1; }", "check", int32, {n}), "int32: 13, null, 1"},
       {call("int check(int n) { return n - 1; }", "check", int32, {n}), "int32: 11, null, -1"},
       {when(n != 0, call("int f(int n) { return 24 / n; }", "f", int32, {n})),
        "int32: 2, null, null"},
       {call("long bytes(String s) { return s.size; }", "bytes", Type::decimal(3, 1), {col("s")}),
        "decimal(3, 1): 0.3, 0.0, 0.2"},
       {call("bool yes(void) { return true; }", "yes", Type::boolean(), {}),
        "bool: true, true, true"},
       {call(shared, "four_times", int32, {n}), "int32: 48, null, 0"},
       {call(shared, "six_times", int32, {n}), "int32: 72, null, 0"}});
}

TEST_F(ExpressionTest, AFunctionThatDoesNotCompileIsShownByItsOwnLine) {
  const Expr broken =
      call("int half_of(int n) {\n  return n / two;\n}", "half_of", ColumnType::int32, {col("n")});
  const Query halves = from({{"n", std::vector{4}}}).select({broken});
  EXPECT_THAT(error_of<BuildError>([&] { halves.run(queue); }), mentions("half_of", "two"));
}

}  // namespace
}  // namespace clrt::test
