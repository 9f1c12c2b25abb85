// The Star Schema Benchmark. The clock covers filtering the dimensions, building their tables, the
// pass over the facts, the sort, and downloading the result.
#include <set>

#include "query_timing.hpp"
#include "ssb_check.hpp"

namespace bench {
namespace ssb {
namespace {

using namespace clrt::query;

std::set<std::string> columns_read(const Star& star) {
  std::set<std::string> names{star.groups.begin(), star.groups.end()};
  names.insert({star.measure.left, star.measure.right});
  for (const Condition& condition : star.conditions) names.insert(condition.column);
  for (const Dimension& dimension : star.dimensions) {
    names.insert({dimension.foreign_key, dimension.key});
    for (const Condition& condition : dimension.conditions) names.insert(condition.column);
  }
  return names;
}

/// Uploads the columns that `star` reads, and plans it.
Query plan(clrt::Queue& queue, const Star& star, const Columns& columns) {
  const auto table_of = [&](const std::string& column, const std::vector<Condition>& conditions) {
    std::vector<Field> fields;
    for (const std::string& name : columns_read(star)) {
      if (!of_one_table(name, column)) continue;
      fields.emplace_back(name, clrt::Column{clrt::upload(queue, columns.at(name))});
    }
    Query rows = from(fields);
    for (const Condition& condition : conditions) rows = rows.filter(condition.expression);
    return rows;
  };

  Query facts = table_of(star.measure.left, {});
  for (const auto& [foreign_key, key, conditions] : star.dimensions) {
    facts = facts.join(table_of(key, conditions), on(foreign_key, key));
  }
  for (const Condition& condition : star.conditions) facts = facts.filter(condition.expression);
  const Aggregate total = sum(star.measure.expression).as("total");
  return star.groups.empty() ? facts.aggregate({total})
                             : facts.group_by(star.groups, {total}).sort(star.order);
}

std::string as_csv(const Table& table) {
  std::vector<std::string> lines(table.size());
  for (const Field& field : table.fields()) {
    const auto values = field.values<std::optional<std::string>>();
    const char end = &field == &table.fields().back() ? '\n' : ',';
    for (std::size_t row = 0; row < lines.size(); ++row)
      lines[row] += values[row].value_or("") + end;
  }
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

Body measure(const Star& star, Keys keys, Timing timing) {
  return [=](Run& run) {
    const Columns& host = columns(run, keys);
    const Table result = time_query(run, plan(run.queue, star, host), timing);
    check(star, host, result);
    const std::string csv = as_csv(result);
    run.save(star.name + ".csv", std::as_bytes(std::span{csv}));
  };
}

}  // namespace
}  // namespace ssb

void add_ssb_benchmarks(const Add& add) {
  using ssb::Keys;
  for (const auto& [family, keys] : {std::pair{"ssb/", Keys::dense},
                                     {"ssb_sparse/", Keys::sparse},
                                     {"ssb_skewed/", Keys::skewed}}) {
    for (const ssb::Star& star : ssb::stars()) {
      add(family + star.name, benchmark::kMillisecond, ssb::measure(star, keys, Timing::to_host));
    }
  }
  // Run one of these alone, since each is only first once.
  for (const ssb::Star& star : ssb::stars()) {
    if (star.name != "q2.1" && star.name != "q4.1") continue;
    add("first_query/ssb_" + star.name, benchmark::kMillisecond,
        ssb::measure(star, ssb::Keys::dense, Timing::first_run));
  }
}

}  // namespace bench
