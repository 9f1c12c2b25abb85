#include "ssb_check.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "host_data.hpp"

namespace bench::ssb {
namespace {

using Group = std::vector<int>;
using Totals = std::map<Group, std::int64_t>;
using Rows = std::vector<std::size_t>;

Rows rows_that_pass(const std::vector<Condition>& conditions, const Columns& columns,
                    std::size_t first, std::size_t end) {
  Rows rows(end - first);
  std::iota(rows.begin(), rows.end(), first);
  for (const Condition& condition : conditions) {
    const std::vector<int>& values = columns.at(condition.column);
    std::erase_if(rows, [&](std::size_t row) { return !condition.holds(values[row]); });
  }
  return rows;
}

/// Finds the row of a filtered dimension that a fact refers to.
class Index {
 public:
  Index(const Dimension& dimension, const Columns& columns)
      : foreign_keys_(&columns.at(dimension.foreign_key)) {
    const std::vector<int>& keys = columns.at(dimension.key);
    rows_.reserve(keys.size());
    for (const std::size_t row : rows_that_pass(dimension.conditions, columns, 0, keys.size())) {
      rows_.emplace(keys[row], row);
    }
  }

  bool has(std::size_t fact) const { return rows_.contains((*foreign_keys_)[fact]); }
  std::size_t row_of(std::size_t fact) const { return rows_.at((*foreign_keys_)[fact]); }

 private:
  const std::vector<int>* foreign_keys_;
  std::unordered_map<int, std::size_t> rows_;
};

Totals answer(const Star& star, const Columns& columns) {
  std::vector<Index> indexes;
  indexes.reserve(star.dimensions.size());
  for (const Dimension& dimension : star.dimensions) indexes.emplace_back(dimension, columns);
  std::vector<std::pair<const Index*, const int*>> keys;
  for (const std::string& name : star.groups) {
    for (std::size_t i = 0; i < indexes.size(); ++i) {
      if (!of_one_table(name, star.dimensions[i].key)) continue;
      keys.emplace_back(&indexes[i], columns.at(name).data());
    }
  }
  const std::vector<int>& left = columns.at(star.measure.left);
  const std::vector<int>& right = columns.at(star.measure.right);

  Totals totals;
  std::mutex mutex;
  in_parallel(left.size(), [&](std::size_t first, std::size_t end) {
    constexpr std::size_t batch = 4096;
    Totals own;
    Group group;
    for (; first < end; first += batch) {
      Rows facts = rows_that_pass(star.conditions, columns, first, std::min(first + batch, end));
      for (const Index& index : indexes) {
        std::erase_if(facts, [&](std::size_t fact) { return !index.has(fact); });
      }
      for (const std::size_t fact : facts) {
        group.clear();
        for (const auto& [index, values] : keys) group.push_back(values[index->row_of(fact)]);
        own[group] += star.measure.of(left[fact], right[fact]);
      }
    }
    const std::scoped_lock lock{mutex};
    for (const auto& [key, total] : own) totals[key] += total;
  });
  return totals;
}

bool is_in_order(const Star& star, const clrt::query::Table& result) {
  std::vector<std::vector<std::int64_t>> ranks(result.size());
  for (const clrt::query::SortKey& key : star.order) {
    const auto values = result[key.column].values<std::int64_t>();
    for (std::size_t row = 0; row < values.size(); ++row) {
      ranks[row].push_back(key.descending ? -values[row] : values[row]);
    }
  }
  return std::ranges::is_sorted(ranks);
}

}  // namespace

void check(const Star& star, const Columns& columns, const clrt::query::Table& result) {
  std::vector<Group> groups(result.size());
  for (const std::string& name : star.groups) {
    const std::vector<int> values = result[name].values<int>();
    for (std::size_t row = 0; row < values.size(); ++row) groups[row].push_back(values[row]);
  }
  Totals found;
  std::size_t row = 0;
  // Without groups, the total of no facts is one null.
  for (const auto& total : result["total"].values<std::optional<std::int64_t>>()) {
    verify(total ? found.emplace(groups[row++], *total).second : star.groups.empty(),
           "a group comes twice, or has no total");
  }
  verify(found == answer(star, columns), "the host has other totals");
  verify(is_in_order(star, result), "the rows are out of order");
}

}  // namespace bench::ssb
