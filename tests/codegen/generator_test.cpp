#include <fstream>
#include <future>

#include "codegen/kernel_cache.hpp"
#include "codegen/printer.hpp"
#include "join/table/table_input.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using namespace detail;

class GeneratorTest : public DeviceTest {
 protected:
  /// Runs `write(glue, row)` as a kernel, with a work-item for each row.
  template <class Write>
  void run(Queue& on, std::size_t rows, const Write& write) {
    Graph graph;
    Glue glue{graph};
    glue.kernel("generated", 1);
    glue.line("const uint row = get_global_id(0);");
    write(glue, graph.variable(ty::u32, "row"));
    glue.end();
    library_kernel(on, {.glue = &glue}, "generated")(on, rows);
  }

  /// `constant` is part of the source, and `number` is not.
  std::uint32_t add(Queue& on, std::uint32_t constant, std::uint32_t number) {
    const Buffer<std::uint32_t> sum{on, 1};
    run(on, 1, [&](Glue& glue, Value row) {
      Graph& graph = row.graph();
      glue.line("$ = $;", graph.output(ty::u32, raw_of(sum), "sum")[row],
                graph.number(number, "number") + row.like(constant));
    });
    return download(on, sum).front();
  }
};

TEST_F(GeneratorTest, PrintsWhatAPersonWouldWrite) {
  Graph graph;
  const Value row = graph.variable(ty::u32, "row");
  graph.number(1, "unused");
  const Value price = graph.input(ty::i32, {}, "Unit price\"; /*")[row];
  const Value net = price - graph.number(5, "rebate");
  Glue glue{graph};
  glue.define("int square(Inputs in, uint row)", net * (price - Value{graph, net.id() - 1}));
  EXPECT_THAT(print(glue),
              testing::EndsWith("int square(Inputs in, uint row) {\n"
                                "  const int value_1 = in.unitprice_1[row] - in.rebate_1;\n"
                                "  return value_1 * value_1;\n"
                                "}\n"));
  EXPECT_THAT(print(glue), testing::Not(testing::HasSubstr("unused")));
  EXPECT_THROW(price + row, std::logic_error);
}

TEST_F(GeneratorTest, RandomExpressionsAgreeWithTheHost) {
  constexpr std::size_t rows = 64;
  std::vector<std::uint32_t> input(rows);
  for (std::uint32_t& element : input) element = static_cast<std::uint32_t>(random());
  const auto column = upload(queue, input);
  const Buffer<std::uint32_t> result{queue, rows};

  std::vector<std::vector<std::uint32_t>> expected{input};
  run(queue, rows, [&](Glue& glue, Value row) {
    std::vector values{row.graph().input(ty::u32, raw_of(column), "x")[row]};
    for (int step = 0; step < 300; ++step) {
      const std::size_t other = random() % values.size();
      const std::uint64_t operation = random() % 5;
      const auto apply = [&](auto a, auto b, auto three, auto pick) {
        if (operation < 2) return operation == 0 ? a + b * three : b - (a - three);
        if (operation == 2) return (a ^ b) + (a >> three);
        return operation == 3 ? pick(!(a < b), a + three, -b) : three - -a;
      };
      values.push_back(apply(values.back(), values[other], row.like(3), choose));
      std::vector<std::uint32_t> next(rows);
      for (std::size_t i = 0; i < rows; ++i) {
        next[i] = apply(expected.back()[i], expected[other][i], 3U,
                        [](bool first, std::uint32_t a, std::uint32_t b) { return first ? a : b; });
      }
      expected.push_back(next);
    }
    glue.line("$ = $;", row.graph().output(ty::u32, raw_of(result), "y")[row], values.back());
  });
  EXPECT_EQ(download(queue, result), expected.back());
}

TEST_F(GeneratorTest, OneKernelFillsAndAnotherProbesSeveralTables) {
  constexpr std::size_t rows = 500;
  std::vector<std::uint64_t> keys = counting<std::uint64_t>(rows, 1000);
  std::ranges::shuffle(keys, random);
  const auto column = upload(queue, keys);
  const std::vector layouts{Layout::choose(context, rows, 4, KeyRange{1000, rows}),
                            Layout::choose(context, rows, 4, {}),
                            Layout::choose(context, rows, 8, {})};
  ASSERT_TRUE(layouts[0].direct() && !layouts[1].direct());
  std::vector<Buffer<std::uint32_t>> tables;
  for (const Layout& layout : layouts) {
    fill(queue, tables.emplace_back(queue, layout.bytes() / 4 + 4), no_row);
  }

  const Buffer<RowId> results{queue, 3 * rows};
  const auto with_each_table = [&](TableInput::Access access, const auto& use) {
    run(queue, rows, [&](Glue& glue, Value row) {
      Graph& graph = row.graph();
      for (const std::string_view file : TableInput::files) glue.include(file);
      const Value all_keys = graph.input(ty::u64, raw_of(column), "keys");
      for (std::size_t i = 0; i < layouts.size(); ++i) {
        glue.line("$ = $;", graph.output(ty::u32, raw_of(results.slice(i * rows)), "result")[row],
                  use(TableInput{graph, layouts[i], raw_of(tables[i]), access}, all_keys, row));
      }
    });
    return download(queue, results);
  };
  const auto insert = [](const TableInput& table, Value all, Value row) {
    return table.insert(all[row], row, all);
  };
  EXPECT_THAT(with_each_table(TableInput::write, insert), testing::Each(0U));

  const auto found =
      with_each_table(TableInput::read, [](const TableInput& table, Value all, Value row) {
        return table.find(all[row] + all.like(100));
      });
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto match = std::ranges::find(keys, keys[i % rows] + 100);
    ASSERT_EQ(found[i], match != keys.end() ? match - keys.begin() : no_row) << i;
  }
  EXPECT_THAT(with_each_table(TableInput::write, insert), testing::Each(1U));  // they repeat
}

TEST_F(GeneratorTest, TheCacheKeepsWhatWasUsedLast) {
  kernel_cache_capacity(context) = 2;
  const auto compiles_of = [&](std::uint32_t constant) {
    const Counters before = context.counters();
    const auto number = static_cast<std::uint32_t>(random());
    EXPECT_EQ(add(queue, constant, number), constant + number);
    return (context.counters() - before).compiles;
  };
  EXPECT_EQ(compiles_of(1) + compiles_of(2), 2U);
  EXPECT_EQ(compiles_of(1), 0U);
  EXPECT_EQ(compiles_of(3), 1U);
  EXPECT_EQ(compiles_of(1), 0U);
  EXPECT_EQ(compiles_of(2), 1U);
}

TEST_F(GeneratorTest, ThreadsCompileEachModuleOnce) {
  std::vector<std::future<std::uint32_t>> sums;
  sums.reserve(6);
  for (std::uint32_t thread = 0; thread < 6; ++thread) {
    sums.push_back(std::async(std::launch::async, [this, thread] {
      Queue own{context};
      return add(own, 1 + thread % 2, thread);
    }));
  }
  for (std::uint32_t thread = 0; thread < 6; ++thread) {
    EXPECT_EQ(sums[thread].get(), 1 + thread % 2 + thread);
  }
  EXPECT_EQ(context.counters().compiles, 2U);
}

TEST_F(GeneratorTest, WritesSourcesToAFolderIfAsked) {
  const TemporaryDirectory directory;
  setenv("CLRT_DUMP_KERNELS", (directory / "new").c_str(), 1);
  add(queue, 77, 0);
  const std::filesystem::path path = *std::filesystem::directory_iterator{directory / "new"};
  setenv("CLRT_DUMP_KERNELS", path.c_str(), 1);
  const std::string refusal = error_of<InvalidArgument>([&] { add(queue, 78, 0); });
  unsetenv("CLRT_DUMP_KERNELS");

  std::ifstream file{path};
  EXPECT_THAT((std::string{std::istreambuf_iterator{file}, {}}), mentions("number_1 + 77u"));
  EXPECT_THAT(refusal, mentions("CLRT_DUMP_KERNELS", "folder"));
  EXPECT_EQ(add(queue, 78, 1), 79U);
}

}  // namespace
}  // namespace clrt::test
