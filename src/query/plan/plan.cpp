// The steps that have one input, and `from` and `concatenate`.
#include "query/plan/plan.hpp"

#include <algorithm>
#include <set>

#include "clrt/runtime/error.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace detail {

query::Query query_of(Plan plan, std::string_view operation) {
  if (plan.schema.empty()) throw InvalidArgument(operation, "the result would have no column");
  std::set<std::string_view> names;
  for (const NamedType& column : plan.schema) {
    if (!names.insert(column.name).second) {
      throw InvalidArgument(operation, concat("two columns would be named '", column.name,
                                              "'; rename one with as()"));
    }
  }
  for (const Plan::Pointer& input : plan.inputs) {
    plan.terms += input->terms;
    plan.depth = std::max(plan.depth, input->depth + 1);
  }
  for (const Syntax::Pointer& expression : plan.expressions) {
    plan.terms += expression->terms - 1;
    plan.depth = std::max(plan.depth, expression->depth);
  }
  if (plan.depth > deepest_plan || plan.terms > most_terms_in_plan) {
    throw InvalidArgument(
        operation, concat("a query may nest ", deepest_plan, " deep and have ", most_terms_in_plan,
                          " steps and terms; run a part of it first"));
  }
  return Internals::wrap<query::Query>(std::make_shared<const Plan>(std::move(plan)));
}

const Plan::Pointer& plan_of(const query::Query& query) {
  state_of(query);  // which refuses one that was moved from
  return Internals::pointer(query);
}

}  // namespace detail

namespace query {

using namespace detail;

Query from(const Table& table) {
  ScanStep scan{{table.size()}};
  Schema schema;
  for (const Field& field : table.fields()) {
    schema.push_back({field.name(), field.type()});
    scan.table.columns.push_back(Internals::pointer(field));
  }
  return query_of({std::move(scan), std::move(schema)}, "from");
}

Query Query::filter(const Expr& condition) const {
  const Plan::Pointer& input = plan_of(*this);
  const Type type = type_of(*syntax_of(condition), input->schema, "filter");
  if (common_type(type, Type::boolean()) != Type::boolean()) {
    throw InvalidArgument(
        "filter", concat(to_string(condition), " is ", to_string(type), ", not a condition"));
  }
  return query_of({FilterStep{}, input->schema, {input}, {syntax_of(condition)}}, "filter");
}

Query Query::select(const std::vector<Expr>& columns) const {
  Plan plan{SelectStep{}, {}, {plan_of(*this)}};
  for (const Expr& column : columns) {
    const Syntax& syntax = *plan.expressions.emplace_back(syntax_of(column));
    refuse_bare_name(syntax, plan.visible(), "select");
    plan.schema.push_back({name_of(syntax), type_of(syntax, plan.visible(), "select")});
  }
  return query_of(std::move(plan), "select");
}

Query Query::with_columns(const std::vector<Expr>& columns) const {
  const Schema& schema = plan_of(*this)->schema;
  std::vector<Expr> all;
  std::vector<bool> replaced(schema.size());
  all.reserve(schema.size() + columns.size());
  for (const NamedType& column : schema) all.push_back(col(column.name));
  for (const Expr& column : columns) {
    const std::size_t index =
        std::ranges::find(schema, name_of(*syntax_of(column)), &NamedType::name) - schema.begin();
    if (index < schema.size() && !replaced[index]) {
      all[index] = column;
      replaced[index] = true;
    } else {
      all.push_back(column);
    }
  }
  return select(all);
}

Query Query::with_row_numbers(std::string name) const {
  Plan plan{NumberStep{}, plan_of(*this)->schema, {plan_of(*this)}};
  plan.schema.push_back({std::move(name), ColumnType::int64});
  return query_of(std::move(plan), "with_row_numbers");
}

Query Query::sort(const std::vector<SortKey>& keys) const {
  const Plan::Pointer& input = plan_of(*this);
  if (keys.empty()) return *this;
  SortStep step;
  for (const SortKey& key : keys) {
    step.keys.push_back(
        {index_of(input->schema, key.column, "sort"), key.descending, key.nulls == Nulls::first});
  }
  return query_of({std::move(step), input->schema, {input}}, "sort");
}

Query Query::limit(std::size_t rows) const {
  const Plan::Pointer& input = plan_of(*this);
  if (const auto* sorted = std::get_if<SortStep>(&input->step)) {
    return query_of(
        {SortStep{sorted->keys, std::min(rows, sorted->limit)}, input->schema, input->inputs},
        "limit");
  }
  return query_of({LimitStep{rows}, input->schema, {input}}, "limit");
}

Expr Query::scalar() const {
  const Plan::Pointer& plan = plan_of(*this);
  if (plan->schema.size() != 1) {
    throw InvalidArgument("scalar",
                          concat("the query has ", plan->schema.size(), " columns; select one"));
  }
  return expression_of(finished({.op = Op::scalar,
                                 .name = plan->schema.front().name,
                                 .type = plan->schema.front().type,
                                 .subquery = plan,
                                 .depth = plan->depth + 2}));
}

std::vector<std::pair<std::string, Type>> Query::columns() const {
  std::vector<std::pair<std::string, Type>> all;
  for (const auto& [name, type] : plan_of(*this)->schema) all.emplace_back(name, type);
  return all;
}

Query concatenate(const std::vector<Query>& queries) {
  constexpr std::string_view operation = "concatenate";
  if (queries.empty()) throw InvalidArgument(operation, "there is no query");
  Plan plan{ConcatenateStep{}, plan_of(queries.front())->schema};
  for (const Query& part : queries) {
    const Schema& schema = plan_of(part)->schema;
    for (const NamedType& column : schema) index_of(plan.schema, column.name, operation);
    for (auto& [name, type] : plan.schema) {
      const Type& own = schema[index_of(schema, name, operation)].type;
      const std::optional<Type> common = common_type(type, own);
      if (!common) {
        throw InvalidArgument(operation,
                              concat("'", name, "' is ", to_string(type), " in one query and ",
                                     to_string(own), " in another"));
      }
      type = *common;
    }
  }
  for (const Query& part : queries) {
    std::vector<Expr> columns;
    columns.reserve(plan.schema.size());
    for (const auto& [name, type] : plan.schema) columns.push_back(col(name).cast(type).as(name));
    plan.inputs.push_back(plan_of(part.select(columns)));
  }
  return query_of(std::move(plan), operation);
}

}  // namespace query
}  // namespace clrt
