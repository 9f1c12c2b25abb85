#include "arrow/producer.hpp"

namespace clrt::test {
namespace {

using query::col;
using query::Decimal128;
using query::Table;
using testing::ElementsAre;
using Texts = Cells<std::string>;

Sample table_of(Sample column) {
  column.name = "x";
  return {.format = "+s", .length = column.length, .buffers = {""}, .children = {column}};
}

Texts texts_of(const Table& table) { return table["x"].values<std::optional<std::string>>(); }

/// Each sample has three rows, of which the second is null.
struct TypeCase {
  Sample sample;
  std::string type;
  std::string first, last;
  std::string exported_format;
};

std::vector<TypeCase> type_cases() {
  const std::string some = "101";
  const std::vector<Decimal128> wide{{0, 1}, {}, {~std::uint64_t{4}, -1}};
  const std::vector<Decimal128> narrow{{1234, 0}, {}, {~std::uint64_t{4}, -1}};
  Sample views = string_views({"more than twelve bytes", "", "few"});
  views.buffers[0] = bitmap(some);
  return {
      {{"b", 3, {bitmap(some), bitmap("100")}}, "bool", "true", "false", "b"},
      {numbers<std::int8_t>("c", {-1, 0, 2}, some), "int8", "-1", "2", "c"},
      {numbers<std::uint64_t>("L", {UINT64_MAX, 0, 2}, some), "uint64", "18446744073709551615", "2",
       "L"},
      {numbers<float>("f", {0.5, 0, -2.25}, some), "float32", "0.5", "-2.25", "f"},
      {numbers<int>("tdD", {-1, 0, 365}, some), "date", "1969-12-31", "1971-01-01", "tdD"},
      {numbers<std::int64_t>("tdm", {-86'400'000, 1, 0}, some), "date", "1969-12-31", "1970-01-01",
       "tdD"},
      {numbers<std::int64_t>("tss:", {1, 0, 60}, some), "timestamp[s]", "1970-01-01 00:00:01",
       "1970-01-01 00:01:00", "tss:"},
      {numbers<std::int64_t>("tsm:+05:30", {1, 0, 2}, some), "timestamp[ms, +05:30]",
       "1970-01-01 00:00:00.001Z", "1970-01-01 00:00:00.002Z", "tsm:+05:30"},
      {numbers<int>("d:7,2,32", {1234, 0, -5}, some), "decimal(7, 2)", "12.34", "-0.05", "d:7,2"},
      {numbers<std::int64_t>("d:15,1,64", {12, 0, -5}, some), "decimal(15, 1)", "1.2", "-0.5",
       "d:15,1"},
      {numbers("d:15,2", narrow, some), "decimal(15, 2)", "12.34", "-0.05", "d:15,2"},
      {numbers("d:30,1", wide, some), "decimal(30, 1)", "1844674407370955161.6", "-0.5", "d:30,1"},
      {strings({"a", "skipped", ""}, some), "string", "a", "", ""},
      {views, "string", "more than twelve bytes", "few", ""},
      {encoded(numbers<std::int8_t>("c", {0, 99, 1}, some), strings({"z", "a"})), "string", "z",
       "a", ""},
      {encoded(numbers<int>("i", {2, 1, 0}), strings({"b", "", "a"}, some)), "string", "a", "b",
       ""},
      {encoded(numbers<int>("i", {1, 0, 0}, some), numbers<int>("i", {7, 8})), "int32", "8", "7",
       "i"},
  };
}

class ArrowTableTest : public DeviceTest {
 protected:
  Table imported(const Sample& column) { return import_table(producer.column(table_of(column))); }

  /// Exports and imports it, and remembers the format of its first column.
  Table round_trip(const Table& table) {
    Exported out;
    export_table(queue, table, &out.schema, &out.array);
    format = out.schema.children[0]->format;
    return import_table({&out.schema, &out.array});
  }

  Producer producer;
  std::string format;
};

TEST_F(ArrowTableTest, EveryTypeComesInAndGoesOut) {
  for (const auto& [sample, type, first, last, exported_format] : type_cases()) {
    SCOPED_TRACE(sample.format);
    const Table whole = imported(sample);
    const Table chunked =
        import_table(producer.chunked({table_of(sample), table_of(sliced(sample, 1, 2))}));
    const std::vector<std::pair<Table, Texts>> forms{{whole, {first, {}, last}},
                                                     {whole.slice(1, 2), {{}, last}},
                                                     {imported(sliced(sample, 1, 2)), {{}, last}},
                                                     {imported(sliced(sample, 0, 0)), {}},
                                                     {chunked, {first, {}, last, {}, last}}};
    for (const auto& [table, expected] : forms) {
      for (const Table& copy : {table, round_trip(table), round_trip(table.to_device(queue))}) {
        EXPECT_EQ(to_string(copy["x"].type()), type);
        EXPECT_EQ(texts_of(copy), expected);
      }
      EXPECT_TRUE(exported_format.empty() || format == exported_format) << format;
    }
  }
}

TEST_F(ArrowTableTest, AQueryReadsEveryType) {
  std::vector<query::Field> fields;
  const std::vector<TypeCase> cases = type_cases();
  fields.reserve(cases.size());
  for (const TypeCase& each : cases) {
    fields.push_back(
        import_field(producer.column(each.sample)).renamed(std::to_string(fields.size())));
  }
  const Table result = round_trip(from(Table{fields}).filter(!col("0").is_null()).run(queue));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(to_string(result.fields()[i].type()), cases[i].type);
    EXPECT_THAT(result.fields()[i].values<std::string>(),
                ElementsAre(cases[i].first, cases[i].last));
  }
}

TEST_F(ArrowTableTest, AColumnOfNullsHasNoBuffers) {
  const Table nulls = round_trip(imported({"n", 2}));
  EXPECT_EQ(format, "n");
  EXPECT_EQ(texts_of(nulls), Texts(2));
}

TEST_F(ArrowTableTest, OneChunkIsNeverCopied) {
  for (const Sample& sample :
       {numbers<std::int64_t>("tsn:UTC", {1, 2}), numbers<Decimal128>("d:9,2", {{1, 0}, {2, 0}}),
        strings({"a", "b"}), encoded(numbers<std::int16_t>("s", {1, 0}), strings({"z", "a"}))}) {
    auto schema = producer.make<ArrowSchema>(table_of(sample));
    auto array = producer.make<ArrowArray>(table_of(sample));
    const ArrowArray& column = *array.children[0];
    Exported out;
    export_table(queue, import_table({&schema, &array}), &out.schema, &out.array);
    ASSERT_NE(producer.outstanding, 0) << "the export keeps the import alive";
    for (std::int64_t i = 1; i < column.n_buffers; ++i) {
      EXPECT_EQ(out.array.children[0]->buffers[i], column.buffers[i]) << sample.format;
    }
  }
  EXPECT_EQ(producer.outstanding, 0);
}

TEST_F(ArrowTableTest, TheDictionariesOfChunksAreMergedAndStayCoded) {
  const Table table = import_table(
      producer.chunked({table_of(encoded(numbers<int>("i", {1, 0}), strings({"pear", "fig"}))),
                        table_of(encoded(numbers<int>("i", {0, 1}), strings({"fig", "apple"})))}));
  EXPECT_THAT(round_trip(table)["x"].dictionary(), ElementsAre("pear", "fig", "apple"));

  const Table sorted = round_trip(from(table).sort({"x"}).run(queue));
  EXPECT_THAT(texts_of(sorted), ElementsAre("apple", "fig", "fig", "pear"));
  EXPECT_EQ(sorted["x"].dictionary().size(), 3U);
}

TEST_F(ArrowTableTest, ViewsOfFewStringsAreCoded) {
  const auto coded = [&](const std::vector<Sample>& chunks) {
    return import_coded(producer.chunked(chunks));
  };
  Sample first = string_views({"more than twelve bytes", "null", "few", "few"});
  first.buffers[0] = bitmap("1011");
  // The same view as the first chunk's, of other bytes.
  const query::Field field = coded({first, string_views({"more than eleven bytes"})});
  EXPECT_EQ(field.values<std::optional<std::string>>(),
            (Texts{"more than twelve bytes", {}, "few", "few", "more than eleven bytes"}));
  EXPECT_EQ(field.dictionary().size(), 3U);

  EXPECT_EQ(coded({strings({"a"})}).values<std::string>(), std::vector<std::string>{"a"});
}

TEST_F(ArrowTableTest, ThreadsShareLongColumnsOfViews) {
  for (const std::size_t different : {700, 5000}) {
    std::vector<std::string> words(300'000);
    for (std::string& word : words) word = std::to_string(random() % different);
    Sample last = string_views({"more than twelve bytes", "null", ""});
    last.buffers[0] = bitmap("101");
    Texts expected(words.begin(), words.end());
    expected.insert(expected.end(), {"more than twelve bytes", {}, ""});
    const query::Field field = import_coded(producer.chunked({string_views(words), last}), 3);
    EXPECT_TRUE(field.values<std::optional<std::string>>() == expected) << different;
    EXPECT_EQ(field.dictionary().size(), different == 700 ? 702 : 0);
  }
}

TEST_F(ArrowTableTest, RefusesWhatAQueryCannotTake) {
  const Sample outside = encoded(numbers<int>("i", {0, 2}), strings({"a", "b"}));
  Sample binary = strings({"a"});
  binary.format = "z";
  for (const auto& [sample, words] : std::vector<std::pair<Sample, std::string>>{
           {numbers<std::int64_t>("tDs", {1}), "column 'x' (duration[s]) has a type that"},
           {binary, "column 'x' (binary)"},
           {numbers<int>("d:5,-2,32", {1}), "column 'x' (decimal32(5, -2))"},
           {{"+l", 0}, "column 'x' (list)"},
           {numbers<std::int64_t>("tdm", {0, 5}), "no whole 32-bit day in row 1"}}) {
    EXPECT_THAT(error_of<InvalidArgument>([&, column = sample] { imported(column); }),
                mentions(words));
  }
  EXPECT_THAT(error_of<InvalidArgument>([&] { import_table(producer.column(binary)); }),
              mentions("is not a table"));
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                import_table(producer.chunked({table_of(outside), table_of(outside)}));
              }),
              mentions("outside its dictionary in row 1"));
  EXPECT_THAT(error_of<InvalidArgument>([&] { round_trip(imported(outside)); }),
              mentions("row 1 of 'x'", "outside its dictionary"));
}

}  // namespace
}  // namespace clrt::test
