#include "ssb_queries.hpp"

#include "ssb_data.hpp"

namespace bench::ssb {
namespace {

using clrt::query::col;
using Conditions = std::vector<Condition>;

constexpr int america = 1;
constexpr int asia = 2;
constexpr int europe = 3;
constexpr int united_states = america * nations_per_region + 4;
constexpr int united_kingdom = europe * nations_per_region + 4;

// The codes of MFGR#2, MFGR#22 and MFGR#2221 are maker(2), category(2, 2) and brand(2, 2, 21).
constexpr int maker(int m) { return m - 1; }
constexpr int category(int m, int c) { return maker(m) * categories_per_maker + c - 1; }
constexpr int brand(int m, int c, int b) { return category(m, c) * brands_per_category + b - 1; }

Condition is(const std::string& column, int value) {
  return {column, col(column) == value, [=](int x) { return x == value; }};
}
Condition below(const std::string& column, int end) {
  return {column, col(column) < end, [=](int x) { return x < end; }};
}
Condition within(const std::string& column, int lowest, int highest) {
  return {column, col(column).between(lowest, highest),
          [=](int x) { return lowest <= x && x <= highest; }};
}
Condition either(const std::string& column, int one, int other) {
  return {column, col(column) == one || col(column) == other,
          [=](int x) { return x == one || x == other; }};
}
Condition in_two_british_cities(const std::string& column) {
  constexpr int first = united_kingdom * cities_per_nation;
  return either(column, first + 1, first + 5);
}

Dimension dates(Conditions kept = {}) { return {"lo_orderdate", "d_datekey", std::move(kept)}; }
Dimension customers(const Condition& kept) { return {"lo_custkey", "c_custkey", {kept}}; }
Dimension suppliers(const Condition& kept) { return {"lo_suppkey", "s_suppkey", {kept}}; }
Dimension parts(const Condition& kept) { return {"lo_partkey", "p_partkey", {kept}}; }

Measure discounts() {
  return {"lo_extendedprice", "lo_discount", col("lo_extendedprice") * col("lo_discount"),
          [](std::int64_t price, std::int64_t discount) { return price * discount; }};
}
Measure revenues() {
  return {"lo_revenue", "lo_revenue", col("lo_revenue"),
          [](std::int64_t revenue, std::int64_t) { return revenue; }};
}
Measure profits() {
  return {"lo_revenue", "lo_supplycost", col("lo_revenue") - col("lo_supplycost"),
          [](std::int64_t revenue, std::int64_t cost) { return revenue - cost; }};
}

Star flight_1(const char* name, const Conditions& days, const Conditions& lines) {
  return {name, lines, {dates(days)}, discounts(), {}, {}};
}
Star flight_2(const char* name, const Condition& part, int region) {
  const std::vector dimensions{parts(part), suppliers(is("s_region", region)), dates()};
  return {name, {}, dimensions, revenues(), {"d_year", "p_brand"}, {"d_year", "p_brand"}};
}
Star flight_3(const char* name, const std::vector<Dimension>& dimensions,
              const std::string& place) {
  const std::vector<std::string> groups{"c_" + place, "s_" + place, "d_year"};
  return {name, {}, dimensions, revenues(), groups, {"d_year", clrt::query::descending("total")}};
}
Star flight_4(const char* name, const std::vector<Dimension>& dimensions,
              const std::vector<std::string>& groups) {
  return {name, {}, dimensions, profits(), groups, {groups.begin(), groups.end()}};
}

}  // namespace

std::vector<Star> stars() {
  const Dimension six_years = dates({within("d_year", 1992, 1997)});
  const Dimension two_years = dates({either("d_year", 1997, 1998)});
  const Dimension british_suppliers = suppliers(in_two_british_cities("s_city"));
  const Dimension british_customers = customers(in_two_british_cities("c_city"));
  const Dimension american_suppliers = suppliers(is("s_region", america));
  const Dimension american_customers = customers(is("c_region", america));
  const Dimension us_suppliers = suppliers(is("s_nation", united_states));
  const Dimension two_makers = parts(either("p_mfgr", maker(1), maker(2)));
  return {
      flight_1("q1.1", {is("d_year", 1993)},
               {within("lo_discount", 1, 3), below("lo_quantity", 25)}),
      flight_1("q1.2", {is("d_yearmonthnum", 199401)},
               {within("lo_quantity", 26, 35), within("lo_discount", 4, 6)}),
      flight_1("q1.3", {is("d_weeknuminyear", 6), is("d_year", 1994)},
               {within("lo_quantity", 26, 35), within("lo_discount", 5, 7)}),
      flight_2("q2.1", is("p_category", category(1, 2)), america),
      flight_2("q2.2", within("p_brand", brand(2, 2, 21), brand(2, 2, 28)), asia),
      flight_2("q2.3", is("p_brand", brand(2, 2, 39)), europe),
      flight_3("q3.1",
               {suppliers(is("s_region", asia)), customers(is("c_region", asia)), six_years},
               "nation"),
      flight_3("q3.2", {us_suppliers, customers(is("c_nation", united_states)), six_years}, "city"),
      flight_3("q3.3", {british_suppliers, british_customers, six_years}, "city"),
      flight_3("q3.4",
               {british_suppliers, british_customers, dates({is("d_yearmonthnum", 199712)})},
               "city"),
      flight_4("q4.1", {american_suppliers, american_customers, two_makers, dates()},
               {"d_year", "c_nation"}),
      flight_4("q4.2", {american_suppliers, american_customers, two_years, two_makers},
               {"d_year", "s_nation", "p_category"}),
      flight_4(
          "q4.3",
          {us_suppliers, parts(is("p_category", category(1, 4))), american_customers, two_years},
          {"d_year", "s_city", "p_brand"}),
  };
}

}  // namespace bench::ssb
