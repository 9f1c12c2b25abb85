#include <algorithm>
#include <set>

#include "clrt/runtime/error.hpp"
#include "query/plan/plan.hpp"
#include "runtime/base/internals.hpp"

namespace clrt::query {

using namespace detail;

namespace {

bool counts_distinct(const Aggregate& aggregate) {
  return syntax_of(aggregate)->op == Op::count_distinct;
}

Plan group_plan(const Query& input, const std::vector<std::string>& keys,
                const std::vector<Aggregate>& aggregates) {
  const std::string_view operation = keys.empty() ? "aggregate" : "group_by";
  GroupStep step;
  Plan plan{{}, {}, {plan_of(input)}};
  for (const std::string& key : keys) {
    plan.schema.push_back(
        plan.visible()[step.keys.emplace_back(index_of(plan.visible(), key, operation))]);
  }
  for (const Aggregate& aggregate : aggregates) {
    const Syntax& syntax = *plan.expressions.emplace_back(syntax_of(aggregate));
    for (const auto& operand : syntax.operands)
      refuse_bare_name(*operand, plan.visible(), operation);
    plan.schema.push_back({name_of(syntax), type_of(syntax, plan.visible(), operation)});
  }
  plan.step = std::move(step);
  return plan;
}

/// Gives each aggregate's argument a column. Each count_distinct then gets a stream of the
/// different values in each group, in which the other columns are null; and the other aggregates
/// share one stream of all rows. One group-by of those streams counts and aggregates what is not
/// null.
Query with_distinct_counts(const Query& input, const std::vector<std::string>& keys,
                           const std::vector<Aggregate>& aggregates) {
  std::set<std::string> taken(keys.begin(), keys.end());
  std::vector<Expr> arguments;
  std::vector<Aggregate> outer;
  for (const Aggregate& aggregate : aggregates) {
    const Syntax& syntax = *syntax_of(aggregate);
    const Expr argument =
        syntax.operands.empty() ? Expr{true} : expression_of(syntax.operands.front());
    std::string name = to_string(argument);  // which an error shows
    while (!taken.insert(name).second) name += ' ';
    arguments.push_back(argument.as(name));
    const bool counts = syntax.op == Op::count_rows || syntax.op == Op::count_distinct;
    outer.push_back(Internals::wrap<Aggregate>(
                        finished({counts ? Op::count : syntax.op, {syntax_of(col(name))}}))
                        .as(name_of(syntax)));
  }
  const auto stream = [&](const auto& has_argument) {
    std::vector<Expr> columns;
    columns.reserve(keys.size() + arguments.size());
    for (const std::string& key : keys) columns.push_back(col(key));
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      columns.push_back(has_argument(i) ? arguments[i]
                                        : null().as(name_of(*syntax_of(arguments[i]))));
    }
    return input.select(columns);
  };

  std::vector<Query> streams;
  for (std::size_t own = 0; own < aggregates.size(); ++own) {
    if (counts_distinct(aggregates[own]))
      streams.push_back(stream([&](std::size_t i) { return i == own; }).distinct());
  }
  if (streams.size() != aggregates.size()) {
    streams.push_back(stream([&](std::size_t i) { return !counts_distinct(aggregates[i]); }));
  }
  return concatenate(streams).group_by(keys, outer);
}

}  // namespace

Query Query::group_by(const std::vector<std::string>& keys,
                      const std::vector<Aggregate>& aggregates) const {
  Query grouped = query_of(group_plan(*this, keys, aggregates), "group_by");
  if (std::ranges::none_of(aggregates, counts_distinct)) return grouped;
  return with_distinct_counts(*this, keys, aggregates);
}

Query Query::aggregate(const std::vector<Aggregate>& aggregates) const {
  return group_by({}, aggregates);
}

Query Query::distinct() const {
  std::vector<std::string> names;
  for (const NamedType& column : plan_of(*this)->schema) names.push_back(column.name);
  return group_by(names, {});
}

}  // namespace clrt::query
