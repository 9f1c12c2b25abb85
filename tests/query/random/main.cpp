// usage: random_plans FIRST_SEED COUNT
//
// Runs a random plan for each seed, and writes a line of JSON with its tables, the same plan in
// SQL, and its result. python/tests/test_random_plans.py compares those with DuckDB's.
#include <iomanip>
#include <iostream>

#include "draw.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::test {
namespace {

std::string json_of(const std::optional<std::string>& text) {
  if (!text) return "null";
  std::string json = "\"";
  for (const char c : *text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\') {
      json += joined("\\u", std::hex, std::setfill('0'), std::setw(4), int{c});
    } else {
      json += c;
    }
  }
  return json + '"';
}

std::string json_of(const query::Field& field);
std::string json_of(const std::pair<std::string, query::Table>& table);

template <class T>
std::string json_list(const std::vector<T>& items) {
  std::string json;
  for (const T& item : items) json.append(json.empty() ? "" : ",").append(json_of(item));
  return '[' + json + ']';
}

std::string json_of(const query::Field& field) {
  return joined(R"({"name":)", json_of(field.name()), R"(,"type":)",
                json_of(sql_type(field.type())), R"(,"values":)",
                json_list(field.values<std::optional<std::string>>()), '}');
}

std::string json_of(const std::pair<std::string, query::Table>& table) {
  return joined('[', json_of(table.first), ',', json_list(table.second.fields()), ']');
}

/// One plan in four has so little memory that its tables go through the device in chunks, and
/// another so small a cache that its joins carry their columns.
std::string outcome_of(std::uint64_t seed, Queue& roomy, Queue& tight, Queue& uncached) {
  std::string json;
  try {
    Dice dice{seed};
    const bool is_tight = seed % 4 == 3;
    Queue& queue = is_tight ? tight : seed % 4 == 1 ? uncached : roomy;
    const DrawnPlan plan = draw_plan(dice, queue, is_tight);
    json = joined(R"("tables":)", json_list(plan.tables), R"(,"sql":)", json_list(plan.statements),
                  R"(,"ordered":)", plan.is_ordered ? "true," : "false,");
    return json + R"("result":)" + json_list(plan.query.run(queue).to_host(queue).fields());
  } catch (const std::exception& error) {
    return json + R"("error":)" + json_of(error.what());
  }
}

}  // namespace
}  // namespace clrt::test

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: random_plans FIRST_SEED COUNT");
  const std::uint64_t first = std::stoull(argv[1]);
  const std::uint64_t end = first + std::stoull(argv[2]);
  clrt::ContextOptions options;
  clrt::Queue roomy{clrt::Context{options}};
  clrt::Queue uncached{clrt::Context{options}};
  clrt::detail::profile_of(uncached.context()).cache_bytes = 256;
  options.memory_budget = 8 << 20;
  clrt::Queue tight{clrt::Context{options}};
  for (std::uint64_t seed = first; seed < end; ++seed) {
    const std::string outcome = clrt::test::outcome_of(seed, roomy, tight, uncached);
    std::cout << R"({"seed":)" << seed << ',' << outcome << "}\n" << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
