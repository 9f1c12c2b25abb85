// A C++17 program written against libclrt 0.2, which uses all that release added and checks the
// results. NEVER EDIT IT: if it stops building or passing, the library has broken its promise of
// compatibility. A later release gets a file of its own.
#undef NDEBUG
#include <clrt/arrow/abi.h>
#include <array>
#include <cassert>
#include <clrt/aggregate/group_by.hpp>
#include <clrt/arrow/arrow_table.hpp>
#include <clrt/clrt.hpp>
#include <clrt/columns/column.hpp>
#include <clrt/columns/types.hpp>
#include <clrt/flow/copy_in_step.hpp>
#include <clrt/linalg/bicgstab.hpp>
#include <clrt/linalg/solve.hpp>
#include <clrt/primitives/scan.hpp>
#include <clrt/primitives/sort.hpp>
#include <clrt/query/expr.hpp>
#include <clrt/query/query.hpp>
#include <clrt/query/table.hpp>
#include <clrt/query/type.hpp>
#include <clrt/runtime/argument_list.hpp>
#include <clrt/runtime/cuda.hpp>
#include <clrt/runtime/host_buffer.hpp>
#include <cmath>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

namespace app {

using clrt::Buffer;
using clrt::Queue;
using Ints = std::vector<int>;
using Rows = std::vector<clrt::RowId>;
using Texts = std::vector<std::string>;
using Reals = std::vector<double>;
namespace q = clrt::query;
using q::col;

void types() {
  using Kind = q::Type::Kind;
  const q::Type money = q::Type::decimal(15, 2);
  assert(money.kind() == Kind::decimal && money.precision() == 15 && money.scale() == 2);
  const q::Type time = q::Type::timestamp(q::TimeUnit::microseconds, "UTC");
  assert(time.kind() == Kind::timestamp && time.unit() == q::TimeUnit::microseconds &&
         time.zone() == "UTC");
  for (const auto unit :
       {q::TimeUnit::seconds, q::TimeUnit::milliseconds, q::TimeUnit::nanoseconds})
    assert(q::Type::timestamp(unit) != time);
  assert(q::Type{}.kind() == Kind::null && q::Type::boolean().kind() == Kind::boolean);
  assert(q::Type::date().kind() == Kind::date && q::Type::string().kind() == Kind::string);
  const q::Type small = clrt::ColumnType::int8;
  assert(small.kind() == Kind::integer && small.number() == clrt::ColumnType::int8);
  assert(q::Type{clrt::ColumnType::float32}.kind() == Kind::floating && !to_string(small).empty());
}

void tables(Queue& queue) {
  const Ints codes{1, 0};
  const q::Decimal128 large{5, 1};
  const q::Table host{
      {"maybe", std::vector<std::optional<int>>{1, std::nullopt}},
      {"flag", std::vector{true, false}},
      {"cents", codes, q::Type::decimal(5, 2)},
      {"large", std::vector{large, large}},
      q::Field{"lent", clrt::HostColumn{codes}}.with_dictionary({"a", "b"}).renamed("word"),
      q::Field{"text", Texts{"x", "x"}}.dictionary_coded()};
  assert(host.size() == 2 && host.fields().size() == 6 && host.slice(1, 1).size() == 1);
  assert(host["word"].values<std::string>() == (Texts{"b", "a"}) &&
         host["text"].dictionary() == Texts{"x"});
  assert(host["cents"].name() == "cents" && host["cents"].type().scale() == 2 &&
         host["cents"].size() == 2);
  std::ostringstream printed;
  printed << host;
  assert(printed.str().find("0.01") != std::string::npos);

  const q::Table device = host.to_device(queue);
  assert(device["flag"].on_device() && !device.to_host(queue)["flag"].on_device());
  assert(!device["maybe"].values<std::optional<int>>()[1] && device["flag"].values<bool>()[0]);
  const q::Field wide{"wide", device["large"].wide_decimals(), q::Type::decimal(38, 0),
                      device["maybe"].validity()};
  assert(wide.values<std::optional<q::Decimal128>>()[0].value_or(q::Decimal128{}).high ==
         large.high);
  assert(q::Field("again", device["cents"].column()).values<int>() == codes);

  ArrowSchema schema;
  ArrowArray array;
  clrt::export_table(queue, device, &schema, &array);
  const clrt::ArrowColumn rows{&schema, &array};
  assert(clrt::import_table(rows)["large"].values<q::Decimal128>()[1].low == large.low);
  assert(clrt::import_field(rows.field("word")).size() == 2);
  assert(clrt::import_coded(rows.field("text")).size() ==
         clrt::import_coded(rows.field("text"), 2).size());
  assert(clrt::hash_keys({rows.field("text")}).size() == 2);
}

/// Planning checks names and types, and compiles nothing.
void plans() {
  const q::Query rows = q::from({{"n", Ints{1}}, {"s", Texts{"a"}}});
  const auto all_are = [&](q::Type::Kind kind, const std::vector<q::Expr>& values) {
    for (const q::Expr& value : values)
      assert(rows.select({value.as("x")}).columns().front().second.kind() == kind);
  };
  const q::Expr n = col("n");
  const q::Expr s = col("s");
  const q::Expr today = q::date(2027, 1, 1);
  all_are(q::Type::Kind::integer,
          {n + 1, n - 1U, n * std::int64_t{2}, n % 2, -n, abs(n), wrapping(n * n), year(today),
           month(today), day(q::timestamp(0, q::TimeUnit::seconds, "UTC")), when(n > 0, n),
           when(true, 1, q::null()), q::coalesce({n, 0}), rows.aggregate({q::count()}).scalar(),
           q::call("int twice(int x) { return 2 * x; }", "twice", clrt::ColumnType::int32, {n})});
  all_are(q::Type::Kind::floating, {n / 2.0, round(n * 0.5F), n.cast(clrt::ColumnType::float64)});
  all_are(q::Type::Kind::decimal, {round(q::decimal("1.25"), 1, q::Rounding::half_even),
                                   round(q::decimal("1.25"), 1, q::Rounding::half_away),
                                   quotient(q::decimal("1"), 3, 2, q::Rounding::down),
                                   quotient(q::decimal("1"), 3, 2, q::Rounding::towards_zero)});
  all_are(q::Type::Kind::string, {"a", std::string{"a"}, s.substring(1), s.substring(0, 1)});
  all_are(
      q::Type::Kind::boolean,
      {n == 1 || n != 1, n < 1 && n <= 1, !(n >= 1), n.is_null(), n.between(0, 1), n.is_in({1, 2}),
       n.is_in(Ints{1}), s.starts_with("a"), s.ends_with("a"), s.contains("a"), s.like("a%")});
  assert(!to_string(n + 1).empty());

  const q::Query groups =
      rows.group_by({"s"}, {q::count().as("rows"), count(n), count_distinct(n), sum(n),
                            wrapping_sum(n).as("wrapped"), min(n), max(n), mean(n), variance(n)});
  assert(groups.columns().size() == 10 && groups.columns()[1].first == "rows");
  for (const q::JoinKeys& keys : {q::on("n"), q::on("n", "n"), q::on({"n", "s"}),
                                  q::on({"n", "s"}, {"n", "s"}), q::JoinKeys{{"n"}, {"n"}, true}}) {
    assert(keys.left == keys.right && (!keys.nulls_equal || keys.left.size() == 1));
    assert(rows.join(rows, keys, clrt::JoinKind::semi, n > 0).columns().size() == 2);
  }
  const q::SortKey key = q::ascending("n", q::Nulls::first);
  assert(key.column == "n" && !key.descending && key.nulls == q::Nulls::first);
  const q::Query sorted = q::concatenate({rows, rows})
                              .distinct()
                              .with_row_numbers("row")
                              .sort({key, "s", q::SortKey{"row", true, q::Nulls::last}});
  assert(sorted.cross_join(rows).columns().size() == 5);
}

void queries(Queue& queue) {
  const q::Table orders{{"product", Ints{20, 20, 99, 30}}, {"quantity", Ints{2, 1, 5, 4}}};
  const q::JoinKeys keys = q::on("product", "id");
  const q::Query products =
      q::from({{"id", Ints{30, 20}}, {"price", Ints{325, 690}}}).build(queue, keys);
  const q::Query best = q::from(orders)
                            .filter(col("quantity") < 5)
                            .join(products, keys)
                            .with_columns({(col("quantity") * col("price")).as("paid")})
                            .group_by({"product"}, {sum(col("paid")).as("revenue")})
                            .sort({q::descending("revenue")})
                            .limit(1);
  assert(best.run(queue)["revenue"].values<int>() == Ints{2070} && !best.explain(queue).empty());
}

void columns(Queue& queue) {
  const Buffer<int> keys = clrt::upload(queue, Ints{5, -1, 3});
  const auto read = [&](const auto& view) { return clrt::download(queue, view); };
  assert(read(clrt::sort(queue, keys)) == (Ints{-1, 3, 5}));
  const clrt::SortedPairs<int, int> pairs =
      clrt::sort(queue, keys, keys, clrt::SortOrder::descending);
  assert(read(pairs.keys) == (Ints{5, 3, -1}) && read(pairs.values) == read(pairs.keys));
  assert(read(clrt::sorted_rows(queue, keys, clrt::SortOrder::ascending)) == (Rows{1, 2, 0}));
  assert(read(clrt::top_k(queue, keys, 3).values) == (Rows{0, 2, 1}));

  const Buffer<int> results{queue, 3};
  clrt::inclusive_scan(queue, keys, results, clrt::Reduction::min);
  assert(read(results) == (Ints{5, -1, -1}));
  clrt::exclusive_scan(queue, keys, results);
  clrt::reduce(queue, keys, results.slice(0, 1), clrt::Reduction::sum);
  clrt::reduce(queue, keys, results.slice(2), clrt::Reduction::max);
  assert(read(results) == (Ints{7, 5, 5}));

  clrt::HostBuffer<int> gathered;
  gathered.append(queue, keys);
  assert(Ints(gathered.begin(), gathered.end()) == read(keys) && gathered[1] == gathered.data()[1]);
  assert(gathered.size() == 3);
  assert(clrt::HostColumn(std::array{0, 1}, std::string{"a"}).size() ==
         clrt::HostKeys(std::array{7}).size());
}

void loops(Queue& queue) {
  const clrt::Kernel count_down = clrt::Program{queue.context(), R"(
    #include <clrt/flow/grid.cl>
    kernel void count_down(CLRT_GRID_STEPS, global int* cells) {
      CLRT_EACH_GRID_STEP {
        if (clrt_step > 100 || clrt_group + clrt_slot > 1000) clrt_stop();
        if (cells[clrt_item] != 0) {
          --cells[clrt_item];
          clrt_changed();
        }
      }
    })"}
                                      .kernel("count_down");
  for (const auto launches :
       {clrt::Launches::automatic, clrt::Launches::chained, clrt::Launches::resident}) {
    const Buffer<int> cells = clrt::upload(queue, Ints{3, 1});
    clrt::LoopOptions options;
    options.stop_when_unchanged = true;
    options.launches = launches;
    const auto body = [&](clrt::Step step) {
      clrt::ArgumentList arguments;
      assert(arguments.add(step).add(clrt::ArgumentList{}.add(cells)).size() == 2);
      count_down(queue, clrt::Range{2}.in_groups_of(1), arguments);
    };
    assert(clrt::run_grid(queue, 50, body, options).steps == 4);
  }
  const Buffer<int> cells = clrt::upload(queue, Ints{3, 1});
  clrt::run_until(queue, 1, [&](clrt::Step step) {
    clrt::copy(queue, step, cells.slice(0, 1), cells.slice(1));
  });
  assert(clrt::download(queue, cells) == (Ints{3, 3}));
}

void solvers(Queue& queue) {
  const auto a = clrt::CsrMatrix<double>::over(
      queue, 2, 2, clrt::upload(queue, Ints{1, 3, 4}), clrt::upload(queue, Ints{1, 2, 2}),
      clrt::upload(queue, Reals{2, 1, 3}), clrt::IndexBase::one);
  const Buffer<double> b = clrt::upload(queue, Reals{4, 6});
  const Buffer<double> x = clrt::upload(queue, Reals{0, 0});
  clrt::SolveOptions options;
  options.launches = clrt::Launches::chained;
  const clrt::SolveResult result = clrt::bicgstab(queue, a, b, x, options);
  assert(result.converged() && std::abs(clrt::download(queue, x)[1] - 2) < 1e-7);
  using clrt::Breakdown;
  for (const auto cause : {Breakdown::not_finite, Breakdown::curvature, Breakdown::rho,
                           Breakdown::alpha, Breakdown::omega})
    assert(result.breakdown == Breakdown::none && cause != Breakdown::none);

  const clrt::Scalar<double> total{queue};
  const std::vector<clrt::Statement> then{
      assign(x, where((b == 4 && b != 6) || b < 0, min(abs(-b), 1), max(b, x))),
      set(total, dot(x, 1) + 0 * nrm2(b - x))};
  clrt::axpby(queue, 1, b, 0, x, clrt::StatementSpan{then});
  assert(total.read(queue) == 7);
}

void devices(Queue& queue) {
  const clrt::KernelProfile profile = queue.context().profile();
  assert(!profile.name.empty() && !profile.reason.empty());
  static_assert(std::is_same_v<decltype(clrt::Device::has_int64_atomics), bool>);
  try {
    const Buffer<int> shared = clrt::cuda_buffer<int>(queue.context(), 2);
    const int* for_kernels = clrt::cuda_pointer(shared);
    clrt::take_from_cuda(queue, shared, nullptr);
    clrt::give_to_cuda(queue, shared);
    clrt::take_from_cuda(queue, shared);
    assert(for_kernels != nullptr);
  } catch (const clrt::Unsupported&) {
    assert(queue.context().device().platform != "NVIDIA CUDA");
  }
}

}  // namespace app

int main() {  // NOLINT(bugprone-exception-escape): an exception fails the test
  clrt::Queue queue{clrt::Context{}};
  app::types();
  app::tables(queue);
  app::plans();
  app::queries(queue);
  app::columns(queue);
  app::loops(queue);
  app::solvers(queue);
  app::devices(queue);
}
