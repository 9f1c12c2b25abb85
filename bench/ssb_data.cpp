#include "ssb_data.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <optional>

#include "host_data.hpp"

namespace bench::ssb {
namespace {

constexpr std::size_t facts_per_scale_factor = 6'000'000;

void add_dates(Columns& columns) {
  using namespace std::chrono;
  for (int i = 0; i < 2556; ++i) {
    const sys_days today = sys_days{1992y / January / 1} + days{i};
    const year_month_day date{today};
    const int year_month = int{date.year()} * 100 + static_cast<int>(unsigned{date.month()});
    const auto day_of_year = (today - sys_days{date.year() / January / 1}).count();
    columns["d_datekey"].push_back(year_month * 100 + static_cast<int>(unsigned{date.day()}));
    columns["d_year"].push_back(int{date.year()});
    columns["d_yearmonthnum"].push_back(year_month);
    columns["d_weeknuminyear"].push_back(static_cast<int>(day_of_year / 7 + 1));
  }
}

/// A level of a hierarchy, with the number of values that it has for each of the level above.
struct Level {
  std::string column;
  int fan_out;
};

void add_dimension(Columns& columns, Random& random, std::size_t rows, const std::string& key,
                   const std::vector<Level>& levels) {
  for (std::size_t row = 0; row < rows; ++row) {
    columns[key].push_back(static_cast<int>(row + 1));
    int code = 0;
    for (const auto& [column, fan_out] : levels) {
      code = code * fan_out + random.between(0, fan_out - 1);
      columns[column].push_back(code);
    }
  }
}

std::vector<Level> places(const std::string& table) {
  return {{table + "region", regions},
          {table + "nation", nations_per_region},
          {table + "city", cities_per_nation}};
}

/// Parts grow with the logarithm of the scale factor, from scale factor 1 up.
std::size_t parts_for(std::size_t facts) {
  return facts < facts_per_scale_factor ? facts / 30 + 1
                                        : 200'000 * std::bit_width(facts / facts_per_scale_factor);
}

/// Each step is a bijection, so the keys stay different.
void scatter(std::vector<int>& keys, Random& random) {
  for (int round = 0; round < 3; ++round) {
    const auto odd = static_cast<std::uint32_t>(random.next()) | 1U;
    for (int& key : keys) {
      const std::uint32_t product = static_cast<std::uint32_t>(key) * odd;
      key = static_cast<int>(product ^ product >> 16U);
    }
  }
}

/// Draws the keys of one dimension.
class ForeignKeys {
 public:
  ForeignKeys(Run& run, std::vector<int> keys, bool skewed)
      : keys_(std::move(keys)), skewed_(skewed), log_end_(std::log(keys_.size() + 1)) {
    std::ranges::shuffle(keys_, std::mt19937_64{run.seed()});
  }

  int draw(Random& random) const {
    if (!skewed_) return keys_[random.below(keys_.size())];
    const auto rank = static_cast<std::size_t>(std::exp(random.fraction() * log_end_));
    return keys_[std::min(rank, keys_.size()) - 1];
  }

 private:
  std::vector<int> keys_;  // the most frequent first
  bool skewed_;
  double log_end_;
};

void add_facts(Columns& columns, Run& run, std::size_t rows, bool skewed) {
  const ForeignKeys dates{run, columns.at("d_datekey"), skewed};
  const ForeignKeys customers{run, columns.at("c_custkey"), skewed};
  const ForeignKeys suppliers{run, columns.at("s_suppkey"), skewed};
  const ForeignKeys parts{run, columns.at("p_partkey"), skewed};

  std::vector<std::vector<int>*> facts;
  const auto add = [&](const char* name) -> auto& { return *facts.emplace_back(&columns[name]); };
  auto& date = add("lo_orderdate");
  auto& customer = add("lo_custkey");
  auto& supplier = add("lo_suppkey");
  auto& part = add("lo_partkey");
  auto& quantity = add("lo_quantity");
  auto& discount = add("lo_discount");
  auto& price = add("lo_extendedprice");
  auto& revenue = add("lo_revenue");
  auto& cost = add("lo_supplycost");
  draw_rows(run, facts, rows, [&](Random& random, std::size_t first, std::size_t end) {
    for (std::size_t row = first, next_order = first; row < end; ++row) {
      const bool starts_order = row == next_order;
      if (starts_order) next_order += random.between(1, 7);
      date[row] = starts_order ? dates.draw(random) : date[row - 1];
      customer[row] = starts_order ? customers.draw(random) : customer[row - 1];
      supplier[row] = suppliers.draw(random);
      part[row] = parts.draw(random);
      const int cents_each = random.between(90'000, 209'900);
      quantity[row] = random.between(1, 50);
      discount[row] = random.between(0, 10);
      price[row] = cents_each * quantity[row];
      revenue[row] = price[row] * (100 - discount[row]) / 100;
      cost[row] = cents_each * 6 / 10;
    }
  });
}

Columns draw(Run& run, Keys keys) {
  const std::size_t facts = run.scaled(16 * facts_per_scale_factor);
  Random random{run.seed()};
  Columns columns;
  add_dates(columns);
  add_dimension(columns, random, run.scaled(480'000), "c_custkey", places("c_"));
  add_dimension(columns, random, run.scaled(32'000), "s_suppkey", places("s_"));
  add_dimension(
      columns, random, parts_for(facts), "p_partkey",
      {{"p_mfgr", makers}, {"p_category", categories_per_maker}, {"p_brand", brands_per_category}});
  if (keys == Keys::sparse) {
    for (const char* key : {"d_datekey", "c_custkey", "s_suppkey", "p_partkey"}) {
      scatter(columns.at(key), random);
    }
  }
  add_facts(columns, run, facts, keys == Keys::skewed);
  return columns;
}

}  // namespace

const Columns& columns(Run& run, Keys keys) {
  static std::optional<Keys> kept_for;
  static Columns kept;
  if (kept_for != keys) {
    kept_for.reset();
    kept.clear();
    kept = draw(run, keys);
    for (const auto& [name, values] : kept)
      run.save(name + ".int32", std::as_bytes(std::span{values}));
    kept_for = keys;
  }
  return kept;
}

}  // namespace bench::ssb
