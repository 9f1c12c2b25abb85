#include <map>

#include "arrow/producer.hpp"
#include "c_api/fixture.hpp"
#include "c_api/query/plan.hpp"

namespace clrt::test {
namespace {

using Exprs = std::vector<const clrt_expr*>;

Sample struct_of(const std::map<std::string, Sample>& columns) {
  Sample table{"+s", columns.begin()->second.length, {""}};
  for (const auto& [name, column] : columns) table.children.emplace_back(column).name = name;
  return table;
}

class CQueryTest : public CApiTest {
 protected:
  CQueryTest() { ok(clrt_plan_create(&plan)); }
  ~CQueryTest() override {
    for (clrt_table* table : tables) clrt_table_release(table);
    clrt_plan_release(plan);
  }

  const clrt_query* from_arrow(const std::map<std::string, Sample>& columns) {
    auto schema = producer.make<ArrowSchema>(struct_of(columns));
    auto array = producer.make<ArrowArray>(struct_of(columns));
    ok(clrt_table_from_arrow(&schema, &array, &tables.emplace_back()));
    return clrt_query_from(plan, tables.back());
  }

  const clrt_table* run(const clrt_query* query) {
    ok(clrt_query_run(queue, query, &tables.emplace_back()));
    return tables.back();
  }

  const clrt_expr* column(const char* name) { return clrt_expr_col(plan, name); }
  const clrt_expr* integer(std::int64_t value) { return clrt_expr_integer(plan, value); }
  const clrt_expr* apply(const char* function, const Exprs& operands = {}) {
    return clrt_expr_apply(plan, function, operands.data(), operands.size());
  }
  const clrt_query* select(const clrt_query* input, const Exprs& columns) {
    return clrt_query_select(plan, input, columns.data(), columns.size());
  }

  Producer producer;
  clrt_plan* plan = nullptr;
  std::vector<clrt_table*> tables;
};

TEST_F(CQueryTest, ArrowInAndOutEqualsLoopsOnTheHost) {
  const std::vector<std::string> names{"Ada", "Bo", "Cara", "Dana", "Eve"};
  std::mt19937 random{20261229};
  std::vector<int> buyers;
  std::vector<int> prices;
  std::string priced;
  std::map<std::optional<std::int64_t>, std::int64_t, std::greater<>> expected;  // by name's row
  for (int order = 0; order < 500; ++order) {
    const int buyer = buyers.emplace_back(static_cast<int>(random() % 7));
    const int price = prices.emplace_back(static_cast<int>(random() % 1000));
    priced += random() % 5 != 0 ? '1' : '0';
    const bool matches = buyer < std::ssize(names) && names[buyer].ends_with('a') && price > buyer;
    if (priced.back() == '1') {
      expected[matches ? std::optional<std::int64_t>{buyer} : std::nullopt] += 2 * price;
    } else {
      expected[std::nullopt];
    }
  }

  const clrt_query* orders =
      from_arrow({{"buyer", numbers("i", buyers)}, {"price", numbers("i", prices, priced)}});
  const clrt_query* people = clrt_query_filter(
      plan, from_arrow({{"id", numbers("l", counting<std::int64_t>(5))}, {"name", strings(names)}}),
      apply("like", {column("name"), clrt_expr_string(plan, "_%a")}));
  const std::array keys{"buyer", "id"};
  const clrt_join_options left{.struct_size = sizeof left,
                               .kind = CLRT_JOIN_LEFT,
                               .residual = apply(">", {column("price"), column("id")})};
  const clrt_expr* total =
      clrt_expr_as(plan, apply("sum", {apply("*", {column("price"), integer(2)})}), "total");
  const clrt_sort_key order{.column = "id", .descending = 1};
  const clrt_query* query = clrt_query_join(plan, orders, people, &keys[0], &keys[1], 1, &left);
  query =
      clrt_query_sort(plan, clrt_query_group_by(plan, query, &keys[1], 1, &total, 1), &order, 1);
  for (clrt_table* table : std::exchange(tables, {})) clrt_table_release(table);

  Exported result;
  ok(clrt_table_to_arrow(queue, run(query), &result.schema, &result.array));
  ASSERT_EQ(result.array.n_children, 2);
  EXPECT_STREQ(result.schema.children[1]->name, "total");
  Cells<std::int64_t> ids;
  Cells<std::int64_t> totals;
  for (const auto& [id, sum] : expected) {
    ids.push_back(id);
    totals.emplace_back(sum);
  }
  EXPECT_EQ(cells_of<std::int64_t>(*result.array.children[0]), ids);
  EXPECT_EQ(cells_of<std::int64_t>(*result.array.children[1]), totals);
  EXPECT_EQ(clrt_table_size(tables.back()), 4U);

  clrt_buffer* unset = nullptr;
  EXPECT_THAT(refusal(clrt_table_column(tables.back(), "id", &unset)), mentions("may have nulls"));
  const char* text = nullptr;
  ok(clrt_query_explain(queue, plan, query, &text));
  EXPECT_THAT(text, mentions("join", "like"));
}

TEST_F(CQueryTest, BuffersInAndOutStayOnTheDevice) {
  const char* name = "n";
  const clrt_buffer* values = put(CLRT_INT64, counting<std::int64_t>(4, 3));
  ok(clrt_table_from_buffers(&name, &values, 1, &tables.emplace_back()));
  const clrt_query* given = clrt_query_from(plan, tables.back());
  from_arrow({{"n", numbers<std::int64_t>("l", {1, 2}, "01")}});
  const clrt_table* on_host = tables.back();
  ok(clrt_table_to_device(queue, on_host, &tables.emplace_back()));
  const std::array parts{clrt_query_from(plan, tables.back()), given};

  const clrt_expr* filled = apply("coalesce", {column("n"), integer(-1)});
  const clrt_expr* tripled = clrt_expr_as(
      plan, clrt_expr_call(plan, "int triple(long n) { return 3 * n; }", "triple", "i", &filled, 1),
      "n");
  const clrt_query* all = clrt_query_concatenate(plan, parts.data(), parts.size());
  const clrt_table* result =
      run(clrt_query_limit(plan, clrt_query_with_columns(plan, all, &tripled, 1), 5));
  ok(clrt_table_column(result, "n", &buffers.emplace_back()));
  EXPECT_EQ(get(buffers.back()), (std::vector{-3, 6, 9, 12, 15}));
  EXPECT_THAT(refusal(clrt_shift(queue, buffers.back(), 1, nullptr)), mentions("read-only"));

  clrt_buffer* unset = nullptr;
  EXPECT_THAT(refusal(clrt_table_column(result, "m", &unset)), mentions("'m'", "'n'"));
  EXPECT_THAT(refusal(clrt_table_column(on_host, "n", &unset)), mentions("host memory"));
}

TEST_F(CQueryTest, EachNameMakesItsCppNamesake) {
  const clrt_expr* a = column("a");
  const clrt_expr* b = column("b");
  const auto expect = [](const clrt_expr* made, const std::string& text) {
    EXPECT_EQ(to_string(c_api::expr_in(made)), text);
  };
  for (const char* name : {"+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"}) {
    expect(apply(name, {a, b}), std::string{"a "} + name + " b");
  }
  for (const char* name : {"abs", "wrapping", "year", "month", "day", "coalesce"}) {
    expect(apply(name, {a}), std::string{name} + "(a)");
  }
  for (const char* name : {"starts_with", "ends_with", "contains", "like"}) {
    expect(apply(name, {a, b}), std::string{"a."} + name + "(b)");
  }
  for (const char* name : {"null", "true", "false"}) expect(apply(name), name);
  expect(apply("-", {apply("!", {a})}), "-!a");
  expect(apply("date", {integer(1995), integer(2), integer(3)}), "1995-02-03");
  expect(apply("round", {apply("round", {a, integer(2)})}), "round(round(a, 2), 0)");
  expect(apply("quotient", {a, a, integer(2), clrt_expr_string(plan, "down")}),
         "quotient(a, a, 2)");
  expect(apply("between", {a, clrt_expr_real(plan, 0.5), clrt_expr_decimal(plan, "1.50")}),
         "(a >= 0.5) && (a <= 1.50)");
  expect(apply("is_null", {apply("is_in", {a, integer(1), integer(2)})}), "a.is_in(...).is_null()");
  expect(apply("when", {a, b, apply("when", {b, a})}), "when(a, b, when(b, a, null))");
  expect(apply("substring", {a, integer(1), integer(2)}), "a.substring(1, 2)");
  expect(clrt_expr_cast(plan, clrt_expr_cast(plan, a, "d:15,2"), "tsu:UTC"),
         "a.cast(decimal(15, 2)).cast(timestamp[us, UTC])");

  const clrt_query* rows = from_arrow({{"a", numbers<int>("i", {1})}});
  for (const char* name :
       {"count", "count_distinct", "sum", "wrapping_sum", "min", "max", "mean", "variance"}) {
    const clrt_expr* aggregate = apply(name, {a});
    const clrt_query* one = clrt_query_group_by(plan, rows, nullptr, 0, &aggregate, 1);
    EXPECT_EQ(c_api::query_in(one).columns().at(0).first, std::string{name} + "(a)");
    expect(clrt_expr_scalar(plan, one), "scalar()");
  }
  EXPECT_EQ(c_api::query_in(clrt_query_cross_join(plan, rows, rows)).columns().at(1).first,
            "a_right");
}

TEST_F(CQueryTest, AnErrorTravelsToTheRunAndSpoilsNothingElse) {
  const clrt_query* rows = from_arrow({{"a", numbers<int>("i", {1})}});
  const clrt_expr* a = column("a");
  const auto error_in = [&](const clrt_expr* expression) {
    const clrt_query* query = clrt_query_limit(plan, select(rows, {apply("-", {expression})}), 1);
    clrt_table* unset = nullptr;
    EXPECT_EQ(clrt_query_check(query), CLRT_INVALID_ARGUMENT);
    return refusal(clrt_query_run(queue, query, &unset));
  };
  EXPECT_THAT(error_in(column("z")), mentions("'z'", "'a'"));
  EXPECT_THAT(error_in(column(nullptr)), mentions("'name' is null"));
  EXPECT_THAT(error_in(clrt_expr_col(nullptr, "a")), mentions("without a plan"));
  EXPECT_THAT(error_in(apply("median", {a})), mentions("'median'", "mean"));
  EXPECT_THAT(error_in(apply("+", {a})), mentions("'+' cannot take 1"));
  EXPECT_THAT(error_in(clrt_expr_apply(plan, "+", nullptr, 2)),
              mentions("clrt_expr_apply: 'operands' is null"));
  EXPECT_THAT(error_in(apply("round", {a, a})), mentions("a must be an integer literal"));
  EXPECT_THAT(error_in(apply("round", {a, integer(0), a})), mentions("a must be", "half_even"));
  EXPECT_THAT(error_in(apply("substring", {a, integer(-1)})), mentions("-1 is out of range"));
  EXPECT_THAT(error_in(apply("count")), mentions("clrt_query_group_by"));
  EXPECT_THAT(error_in(clrt_expr_cast(plan, a, "+l")), mentions("'+l'"));
  EXPECT_THAT(error_in(clrt_expr_cast(plan, a, "tdm")), mentions("'tdD'"));
  EXPECT_THAT(refusal(clrt_query_check(clrt_query_group_by(plan, rows, nullptr, 0, &a, 1))),
              mentions("a is no aggregate"));
  ok(clrt_query_check(select(rows, {a})));
}

TEST_F(CQueryTest, PlansPastTheLimitsAreRefused) {
  const clrt_query* rows = from_arrow({{"a", numbers<int>("i", {1})}});
  const clrt_expr* deep = column("a");
  const clrt_expr* wide = deep;
  const clrt_query* long_plan = rows;
  const clrt_query* wide_plan = rows;
  for (int i = 0; i < 300; ++i) {
    deep = apply("-", {deep});
    wide = apply("+", {wide, wide});
    long_plan = clrt_query_limit(plan, long_plan, 1);
    wide_plan = clrt_query_concatenate(plan, std::array{wide_plan, wide_plan}.data(), 2);
  }
  EXPECT_THAT(refusal(clrt_query_check(select(rows, {deep}))), mentions("256 deep"));
  EXPECT_THAT(refusal(clrt_query_check(select(rows, {wide}))), mentions("4000 terms"));
  EXPECT_THAT(refusal(clrt_query_check(long_plan)), mentions("256 deep"));
  EXPECT_THAT(refusal(clrt_query_check(wide_plan)), mentions("20000 steps"));
}

TEST_F(CQueryTest, ArrowsStructuresAreTakenOverEvenByACallThatFails) {
  const Sample sample = struct_of({{"a", numbers<int>("i", {1, 2})}});
  auto schema = producer.make<ArrowSchema>(sample);
  auto array = producer.make<ArrowArray>(sample);
  EXPECT_THAT(refusal(clrt_table_from_arrow(&schema, &array, nullptr)), mentions("'table'"));
  EXPECT_EQ(producer.outstanding, 0);

  std::pair once{producer.make<ArrowSchema>(sample), producer.make<ArrowArray>(sample)};
  using Once = decltype(once);
  ArrowArrayStream stream{[](ArrowArrayStream* self, ArrowSchema* next) {
                            *next = static_cast<Once*>(self->private_data)->first;
                            return 0;
                          },
                          [](ArrowArrayStream* self, ArrowArray* next) {
                            *next =
                                std::exchange(static_cast<Once*>(self->private_data)->second, {});
                            return 0;
                          },
                          nullptr, [](ArrowArrayStream* self) { self->release = nullptr; }, &once};
  ok(clrt_table_from_stream(&stream, &tables.emplace_back()));
  EXPECT_EQ(clrt_table_size(tables.back()), 2U);
  EXPECT_THAT(refusal(clrt_table_from_stream(&stream, &tables.back())), mentions("released"));
}

}  // namespace
}  // namespace clrt::test
