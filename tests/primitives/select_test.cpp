#include <algorithm>

#include "runtime/context/profile.hpp"
#include "support/host_columns.hpp"

namespace clrt::test {
namespace {

class SelectTest : public ShapeTest {
 protected:
  template <class Test>
  static std::vector<RowId> rows_where(std::size_t size, const Test& test) {
    auto rows = counting<RowId>(size);
    std::erase_if(rows, [&](RowId row) { return !test(row); });
    return rows;
  }

  std::vector<RowId> selected(std::string_view predicate, const std::vector<NamedInput>& inputs) {
    return download(queue, select(queue, predicate, inputs));
  }

  void check_mask(std::size_t size, unsigned percent) {
    std::vector<std::uint8_t> mask(size + 1);
    for (std::uint8_t& byte : mask) {
      if (random() % 100 < percent) byte = static_cast<std::uint8_t>(1 + random() % 255);
    }
    EXPECT_EQ(download(queue, select(queue, upload(queue, mask).slice(1))),
              rows_where(size, [&](RowId row) { return mask[row + 1] != 0; }))
        << percent << "% of " << size;
  }

  template <class Expected>
  std::string refusal(std::string_view predicate, const std::vector<NamedInput>& inputs) {
    return error_of<Expected>([&] { select(queue, predicate, inputs); });
  }
};
CLRT_TEST_EACH_SHAPE(SelectTest);

TEST_P(SelectTest, RunsEveryKernel) { check_mask(3001, 50); }

TEST_P(SelectTest, TakesAMask) {
  for (const std::size_t size : {0, 1, 33, 8191, 8192, 8193, 50'001}) {
    for (const unsigned percent : {0, 1, 50, 100}) check_mask(size, percent);
  }
}

TEST_P(SelectTest, TakesColumnsAndConstantsAndCompilesOnce) {
  constexpr std::size_t size = 20'001;
  const std::vector<std::string> words{"", "red", "reddish", "re", "blue", "\"); /* \n"};
  const auto small = random_cells(random, size, 10, [&] { return static_cast<int8_t>(random()); });
  const auto real = random_cells(random, size, 0, [&] { return static_cast<float>(random() % 9); });
  const auto colour = random_cells(random, size, 10, [&] { return words[random() % 6]; });
  const Column unused = upload_cells(queue, Cells<std::int64_t>(size));

  std::optional<Counters> compiled;
  for (const std::string& wanted : words) {
    const auto least = static_cast<std::int64_t>(random() % 100) - 50;
    // `row` and `size` are names in the kernel too.
    EXPECT_EQ(selected("row * size > least &&\n"
                       "(equals(colour, wanted) || starts_with(colour, prefix))  // a remark",
                       {{"row", upload_cells(queue, small)},
                        {"size", upload_cells(queue, real)},
                        {"colour", upload_cells(queue, colour)},
                        {"co", unused},
                        {"least", least},
                        {"wanted", wanted},
                        {"prefix", "bl"}}),
              rows_where(size, [&](RowId i) {
                return small[i] && colour[i] && *small[i] * static_cast<int>(*real[i]) > least &&
                       (*colour[i] == wanted || colour[i]->starts_with("bl"));
              }));
    if (!compiled) compiled = context.counters();
  }
  EXPECT_EQ((context.counters() - *compiled).compiles, 0U);
}

TEST_P(SelectTest, LetsAPredicateAskAboutNulls) {
  const Column x = upload_cells(queue, Cells<int>{1, std::nullopt, 0, 5, std::nullopt});
  const Column s =
      upload_cells<std::int64_t>(queue, Cells<std::string>{"a", "", std::nullopt, "", "b"});
  EXPECT_THAT(selected("(x_is_null && x == 0 && s.size == 0) || (s_is_null && s.size == 0)",
                       {{"x", x}, {"s", s}}),
              testing::ElementsAre(1, 2));
}

TEST_P(SelectTest, APredicateDoesNotSeeTheKernelsOwnNames) {
  const auto x = upload(queue, counting(5));
  EXPECT_THAT(selected("TILE > NO_ROW && TILE != GROUP_SIZE + INPUTS",
                       {{"TILE", x}, {"NO_ROW", 1}, {"GROUP_SIZE", 2}, {"INPUTS", 1}}),
              testing::ElementsAre(2, 4));
}

TEST_P(SelectTest, CommentsAndQuotesNameNoColumn) {
  const auto x = upload(queue, std::vector{1, 2, 0});
  const Column y = upload_cells(queue, Cells<int>{std::nullopt, 1, 1});
  for (const char* text : {"x > 0 // y", "x /* y */ > 0 // \\\n y", "x > 0 && 'y'"}) {
    EXPECT_THAT(selected(text, {{"x", x}, {"y", y}}), testing::ElementsAre(0, 1)) << text;
  }
  EXPECT_THAT(selected("y >= 0 /* y_is_null */", {{"y", y}}), testing::ElementsAre(1, 2));
}

TEST_P(SelectTest, RefusesWhatWouldOverflowTheCompilersStack) {
  const auto x = upload(queue, std::vector{0, 1});
  const auto repeated = [](std::string_view part, int times) {
    std::string text;
    while (times-- != 0) text += part;
    return text + 'x';
  };
  for (const char* prefix : {"!", "- ", "(int)", "(", "x ? 1 : ", "sizeof "}) {
    EXPECT_THAT(refusal<InvalidArgument>(repeated(prefix, 2000), {{"x", x}}), mentions("nests"));
  }
  EXPECT_THAT(refusal<InvalidArgument>(repeated("x || ", 100'000), {{"x", x}}), mentions("20000"));
  EXPECT_THAT(selected(repeated("!", 990), {{"x", x}}), testing::ElementsAre(1));
  EXPECT_THAT(selected(repeated("x + ", 9990), {{"x", x}}), testing::ElementsAre(1));
}

TEST_P(SelectTest, NamesWhatIsWrong) {
  const auto x = upload(queue, counting(3));
  EXPECT_THAT(refusal<BuildError>("x > 0 &&\n typo < 2", {{"x", x}}),
              mentions("compile a predicate", "predicate:2", "typo"));
  EXPECT_THAT(refusal<BuildError>("x = 1", {{"x", x.slice(0, 0)}}), mentions("predicate:1"));
  EXPECT_THAT(refusal<InvalidArgument>("1", {{"unit price", x}}), mentions("'unit price'"));
  EXPECT_THAT(refusal<InvalidArgument>("1", {{"x", x}, {"x", 1}}), mentions("two", "'x'"));
  EXPECT_THAT(refusal<InvalidArgument>("1", {{"x", 1}}), mentions("column"));
  EXPECT_THAT(refusal<InvalidArgument>("1", {{"x", x}, {"y", x.slice(1)}}),
              mentions("'x' has 3 rows and 'y' has 2"));
  EXPECT_THAT(refusal<InvalidArgument>(
                  "1); }\n#include <clrt/join/table/hash.cl>\nbool f() { return (1", {{"x", x}}),
              mentions("clrt/join/table/hash.cl", "public"));
  detail::profile_of(context).fp64 = false;
  EXPECT_THAT(refusal<Unsupported>("x < y", {{"x", x}, {"y", 0.5}}), mentions("'y'", "fp64"));
}

}  // namespace
}  // namespace clrt::test
