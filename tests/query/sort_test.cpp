// Sorts of more rows than the merge sort takes.
#include <cmath>
#include <map>

#include "query/examples.hpp"

namespace clrt::test {
namespace {

using namespace clrt::query;

class LargeSortTest : public DeviceTest {
 protected:
  static constexpr int size = 40'000;

  /// Each row has one of these values, which ascend. Its rank is their index, and -1 for a null.
  template <class T>
  Field drawn_from(const std::string& name, const std::vector<T>& values,
                   const std::optional<Type>& type = {}) {
    Nullable<T> column;
    for (int row = 0; row < size; ++row) {
      const int rank =
          ranks[name].emplace_back(static_cast<int>(random() % (values.size() + 1)) - 1);
      column.push_back(rank < 0 ? std::optional<T>{} : values[rank]);
    }
    return Field{name, column, type};
  }

  void check(const std::vector<SortKey>& keys, int kept, std::string_view method) {
    std::vector<int> order = counting(size);
    for (std::size_t place = keys.size(); place-- != 0;) {
      const SortKey& key = keys[place];
      std::ranges::stable_sort(order, {}, [&, &ranks = ranks[key.column]](int row) {
        if (ranks[row] < 0) return key.nulls == Nulls::first ? INT32_MIN : INT32_MAX;
        return key.descending ? -ranks[row] : ranks[row];
      });
    }
    order.resize(kept);
    const Query sorted = from(table).sort(keys).limit(kept).select({col("row")});
    EXPECT_EQ(sorted.run(queue)["row"].values<int>(), order) << method;
    EXPECT_THAT(sorted.explain(queue), mentions(std::string{method}));
  }

  std::map<std::string, std::vector<int>> ranks;
  Table table =
      Table{{"row", counting(size)},
            drawn_from<bool>("flag", {false, true}),
            drawn_from<std::int8_t>("tiny", {-128, -1, 127}),
            drawn_from<int>("near", {-70'000, -3, 0, 9}),
            drawn_from<std::int64_t>("far", {INT64_MIN, -1, 5, INT64_MAX}),
            drawn_from<double>("real", {-HUGE_VAL, -1e-300, 0.0, 2.5, HUGE_VAL, std::nan("")}),
            drawn_from<Decimal128>("wide",
                                   {units_of("-100000000000000000000"), units_of("-1"),
                                    units_of("7"), units_of("18446744073709551616")},
                                   Type::decimal(30, 2)),
            drawn_from<std::string>("coded", {"", "a", "ab", "b"}).dictionary_coded(),
            drawn_from<std::string>("text", {"", "a", "ab", "b"})}
          .to_device(queue);
};

TEST_F(LargeSortTest, PacksNarrowKeysIntoOneWord) {
  const std::vector keys{descending("flag"), ascending("coded", Nulls::first), descending("tiny"),
                         ascending("near")};
  check(keys, size, "in 1 word");
  check(keys, 1000, "radix sort of 40000 rows, which keeps 1000");
}

TEST_F(LargeSortTest, TakesWideKeysAWordAtATime) {
  check({descending("wide", Nulls::first), ascending("far"), descending("real")}, size, "7 words");
}

TEST_F(LargeSortTest, ComparesStringsThatHaveNoCodes) {
  check({ascending("near"), descending("text")}, size, "merge_runs");
}

}  // namespace
}  // namespace clrt::test
