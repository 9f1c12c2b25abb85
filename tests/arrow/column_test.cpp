#include "arrow/producer.hpp"

namespace clrt::test {
namespace {

using std::nullopt;

Sample sample_table() {
  Sample ids = sliced(numbers<std::int32_t>("i", {9, 1, 2, 3, 4}, "11011"), 1, 4);
  ids.name = "id";
  Sample names = strings({"a", "bb", "", "dddd"});
  names.name = "name";
  return {.format = "+s", .length = 3, .buffers = {""}, .offset = 1, .children = {ids, names}};
}

TEST(ArrowImport, UsesASlicedArrayInPlace) {
  Producer producer;
  const Sample sample = sliced(numbers<std::int64_t>("tsu:UTC", {1, 2, 3, 4}, "1101"), 1, 3);
  auto schema = producer.make<ArrowSchema>(sample);
  auto array = producer.make<ArrowArray>(sample);
  const ArrowColumn column{&schema, &array};

  EXPECT_EQ(schema.release, nullptr);
  EXPECT_EQ(array.release, nullptr);
  EXPECT_EQ(column.host().data(), static_cast<const std::int64_t*>(array.buffers[1]) + 1);
  EXPECT_EQ(column.host().validity().bits, array.buffers[0]);
  EXPECT_EQ(cells_of<std::int64_t>(column.host()), (Cells<std::int64_t>{2, nullopt, 4}));
}

TEST(ArrowImport, KeepsATableUntilItsLastFieldIsGone) {
  Producer producer;
  {
    const ArrowColumn ids = producer.column(sample_table()).field("id");
    EXPECT_EQ(producer.outstanding, 6);
    EXPECT_EQ(cells_of<std::int32_t>(ids.host()), (Cells<std::int32_t>{nullopt, 3, 4}));
  }
  EXPECT_EQ(producer.outstanding, 0);
}

TEST_F(DeviceTest, ABorrowedFieldOutlivesItsTemporaryColumn) {
  Producer producer;
  {
    // Two chunks are converted into memory that only the field owns.
    const auto field = [&] {
      return producer.chunked({sample_table(), sample_table()}).field("id");
    };
    const Column column = borrow(queue, field().host().slice(1, 2));
    const Keys keys =
        borrow(queue, ArrowKeys{{field()}, ArrowKeyTypes::of_table({field()})}.host());
    EXPECT_EQ(producer.outstanding != 0, context.device().shares_host_memory);
    EXPECT_EQ(download(queue, column.values<int>()), (std::vector{3, 4}));
    EXPECT_EQ(download(queue, keys.columns().front().slice(4, 2).values<int>()),
              (std::vector{3, 4}));
  }
  EXPECT_EQ(producer.outstanding, 0);
}

TEST(ArrowImport, JoinsChunksIntoOneColumn) {
  Producer producer;
  const ArrowColumn table = producer.chunked(
      {sample_table(), sliced(sample_table(), 0, 0), sliced(sample_table(), -1, 2)});
  EXPECT_EQ(table.size(), 5U);
  EXPECT_EQ(cells_of<std::int32_t>(table.field("id").host()),
            (Cells<std::int32_t>{nullopt, 3, 4, 1, nullopt}));
  EXPECT_EQ(cells_of<std::string>(table.field("name").host()),
            (Cells<std::string>{"bb", "", "dddd", "a", "bb"}));
}

TEST(ArrowImport, DecodesViewsBooleansAndDictionaries) {
  Producer producer;
  const std::string twelve(12, 'x');
  const Sample views = sliced(string_views({"skipped", twelve, twelve + "y", ""}), 1, 3);
  EXPECT_EQ(cells_of<std::string>(producer.column(views).host()),
            (Cells<std::string>{twelve, twelve + "y", ""}));

  const Sample flags{"b", 3, {bitmap("0000000101"), bitmap("0000000011")}, 7};
  EXPECT_EQ(cells_of<std::uint8_t>(producer.column(flags).host()),
            (Cells<std::uint8_t>{0, nullopt, 1}));

  // Each chunk has its own dictionary, and the index under a null may be anything.
  const ArrowColumn words = producer.chunked(
      {encoded(numbers<std::int8_t>("c", {1, 99, 0}, "101"), strings({"a", "b"})),
       encoded(numbers<std::int8_t>("c", {0, 1}), sliced(strings({"a", "c", "d"}, "110"), 1, 2))});
  EXPECT_EQ(cells_of<std::string>(words.host()),
            (Cells<std::string>{"b", nullopt, "a", "c", nullopt}));
}

TEST(ArrowImport, NamesWhatIsMalformedAndReleasesIt) {
  Producer producer;
  Sample stray_view = string_views({"longer than twelve"});
  stray_view.buffers.back() = packed<std::int64_t>({5});
  const std::vector<std::pair<Sample, std::string>> cases{
      {{"i", 1, {""}}, "a column of int32 has too few buffers"},
      {{"i", 1, {"", ""}}, "has no data"},
      {{"i", -1, {"", ""}}, "has a negative length or offset"},
      {{"d:5", 0, {"", ""}}, "the format 'd:5' is malformed"},
      {{"w:-1", 0, {"", ""}}, "the format 'w:-1' is malformed"},
      {{"?", 0}, "a column of '?' holds neither numbers nor strings"},
      {{"u", 1, {"", packed<std::int32_t>({0, -1}), "a"}}, "has offsets that fall"},
      {stray_view, "has a view outside its buffers"},
      {encoded(numbers<std::int8_t>("c", {0, 1}), strings({"a"})),
       "has an index outside its dictionary in row 1"},
      {encoded(numbers<float>("f", {0}), strings({"a"})), "a dictionary has indices of float32"},
      {{"d:3,0", 1, {"", packed<std::int64_t>({0, 1})}}, "has more digits than its precision"},
  };
  for (const auto& entry : cases) {
    EXPECT_THAT(error_of<InvalidArgument>([&] { producer.column(entry.first).host(); }),
                mentions(entry.second));
    EXPECT_EQ(producer.outstanding, 0) << entry.second;
  }

  auto array = producer.make<ArrowArray>(strings({"a"}));
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                return ArrowColumn{nullptr, &array};
              }),
              mentions("the schema is null or has been released"));
  EXPECT_THAT(error_of<Error>([&] { producer.chunked({strings({"a"})}, "the disk is gone"); }),
              mentions("the stream failed: the disk is gone"));
}

TEST(ArrowImport, RefusesAFieldThatItCannotGive) {
  Producer producer;
  const auto refusal = [&](const Sample& table, const char* name) {
    return error_of<InvalidArgument>([&] { producer.column(table).field(name); });
  };
  EXPECT_THAT(refusal(sample_table(), "ID"),
              mentions("no column is named 'ID' among 'id', 'name'"));
  EXPECT_THAT(refusal(strings({"a"}), "id"), mentions("is not a table"));
  EXPECT_THAT(refusal(sliced(sample_table(), 1, 3), "id"), mentions("is shorter than its table"));
  Sample table = sample_table();
  table.buffers = {bitmap("1101")};
  EXPECT_THAT(refusal(table, "id"), mentions("has null rows"));
  table.children[1].name = "id";
  EXPECT_THAT(refusal(table, "id"), mentions("more than one column is named 'id'"));
}

class ArrowPayload : public DeviceTest {
 protected:
  /// Exports rows 1, none and 0.
  void take(const Sample& sample, Exported& result) {
    const ArrowColumn payload = producer.column(sample);
    const Buffer<RowId> rows = upload(queue, std::vector<RowId>{1, no_row, 0});
    export_column(queue, gather(queue, borrow(queue, payload.host()), rows), payload,
                  &result.schema, &result.array);
    EXPECT_EQ(result.array.length, 3);
    EXPECT_EQ(result.array.null_count, 1);
    EXPECT_FALSE(is_valid(result.array.buffers[0], 1));
  }

  Producer producer;
};

TEST_F(ArrowPayload, FixedWidthsComeBackInTheirOwnType) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"tdD", packed<std::int32_t>({-3, 20000})},
      {"tsn:Europe/Oslo", packed<std::int64_t>({INT64_MIN, 7})},
      {"d:10,2", packed<std::int64_t>({-5, -1, 6, 0})},
      {"d:38,2", packed<std::int64_t>({1, 2, 3, -4})},
      {"d:50,2,256", packed(counting<std::int64_t>(8))},
      {"w:3", "abcdef"},
  };
  for (const auto& [format, values] : cases) {
    Exported result;
    take({format, 2, {"", values}, 0, "payload"}, result);
    EXPECT_EQ(result.schema.format, format);
    EXPECT_STREQ(result.schema.name, "payload");
    ASSERT_EQ(result.array.n_buffers, 2);
    const std::size_t width = values.size() / 2;
    const std::string taken{static_cast<const char*>(result.array.buffers[1]), 3 * width};
    EXPECT_EQ(taken.substr(2 * width) + taken.substr(0, width), values) << format;
  }

  Exported flags;
  take({"b", 2, {"", bitmap("01")}}, flags);
  EXPECT_STREQ(flags.schema.format, "b");
  EXPECT_EQ(*static_cast<const std::uint8_t*>(flags.array.buffers[1]) & 0b101, 0b001);
}

TEST_F(ArrowPayload, StringsComeBackWithOffsets) {
  const std::string text = "longer than twelve";
  Sample binary = strings({"a", text});
  binary.format = "z";
  const std::vector<std::pair<Sample, std::string>> cases{
      {strings({"a", text}), "u"},
      {binary, "z"},
      {string_views({"a", text}), "U"},
      {encoded(numbers<std::int8_t>("c", {1, 0}), strings({text, "a"})), "U"},
  };
  for (const auto& [sample, format] : cases) {
    Exported result;
    take(sample, result);
    EXPECT_EQ(result.schema.format, format);
    EXPECT_EQ(cells_of<std::string>(ArrowColumn{&result.schema, &result.array}.host()),
              (Cells<std::string>{text, nullopt, "a"}));
  }
}

TEST_F(ArrowPayload, ExportsASliceAndRefusesAStranger) {
  const Column whole{upload(queue, std::vector<std::int16_t>{1, 2, 3, 4}),
                     {upload(queue, std::vector<std::uint8_t>{0b1011})}};
  Exported result;
  export_column(queue, whole.slice(1, 3), &result.schema, &result.array);
  EXPECT_STREQ(result.schema.format, "s");
  EXPECT_EQ(cells_of<std::int16_t>(result.array), (Cells<std::int16_t>{2, nullopt, 4}));

  Exported refused;
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                export_column(queue, whole, producer.column(strings({"a"})), &refused.schema,
                              &refused.array);
              }),
              mentions("a column of int16 does not come from a column of string"));
  EXPECT_EQ(refused.array.release, nullptr);
}

}  // namespace
}  // namespace clrt::test
