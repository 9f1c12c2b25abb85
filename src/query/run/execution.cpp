#include "query/run/execution.hpp"

#include <algorithm>

#include "query/join/join_table.hpp"
#include "query/run/collect.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/queue/restrictions.hpp"

namespace clrt {
namespace detail {
namespace {

template <class Visit>
void for_each_subquery(const Syntax& syntax, const Visit& visit) {
  if (syntax.subquery) visit(*syntax.subquery);
  for (const Syntax::Pointer& operand : syntax.operands) for_each_subquery(*operand, visit);
}

void list_conjuncts(const Syntax& condition, std::vector<const Syntax*>& parts) {
  if (condition.op != Op::both) return parts.push_back(&condition);
  for (const Syntax::Pointer& operand : condition.operands) list_conjuncts(*operand, parts);
}

void select(Pipeline& pipeline, const Plan& plan, const Needs& needs) {
  std::vector<Cell> cells(needs.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (needs[i])
      cells[i] = pipeline.lowering().lower(*plan.expressions[i], plan.visible(), pipeline.cells);
  }
  pipeline.cells = std::move(cells);
}

/// Rows that have had tests are collected first, so that their places count them.
bool number(Execution& execution, const Plan& plan, const Consumer& consumer) {
  const Plan& input = *plan.inputs.front();
  if (!execution.needs_of(plan).back()) {
    return execution.produce(input, [&](Pipeline& pipeline) {
      pipeline.cells.resize(plan.schema.size());
      return consumer(pipeline);
    });
  }
  std::uint64_t first = 0;
  return execution.produce(input, [&](Pipeline& pipeline) {
    drop_unneeded(pipeline, execution.needs_of(input));
    Pipeline rows =
        pipeline.has_steps() ? Pipeline{execution, collect(pipeline), input.schema} : pipeline;
    rows.is_whole = pipeline.is_whole;
    Graph& graph = rows.graph();
    rows.cells.resize(input.schema.size());
    rows.cells.push_back(
        {.type = ColumnType::int64,
         .value = (rows.place().as(ty::u64) + graph.number(first, "first")).as(ty::i64),
         .valid = graph.truth(true),
         .origin = {.range = KeyRange{first, std::max<std::size_t>(rows.rows(), 1) - 1},
                    .uniqueness = Origin::unique}});
    first += rows.rows();
    return consumer(rows);
  });
}

query::Table run(Queue& queue, const Plan& plan, std::string* log) {
  require_host_access(queue, "run a query");
  Execution execution{queue, plan, log};
  const Relation result =
      with_own_strings(execution, without_users_views(execution, execution.result_of(plan)));
  execution.schedule().finish();
  std::vector<query::Field> fields;
  fields.reserve(plan.schema.size());
  for (std::size_t i = 0; i < plan.schema.size(); ++i) {
    // A result owes nothing to the columns that it came from, so it gets facts of its own.
    fields.push_back(field_of(plan.schema[i].name, Stored{*result.columns[i]}.shared()));
  }
  return fields;
}

}  // namespace

void add_needs(const Syntax& syntax, const Schema& schema, Needs& needs) {
  if (syntax.op == Op::column) needs[index_of(schema, syntax.name, "run")] = true;
  for (const Syntax::Pointer& operand : syntax.operands) add_needs(*operand, schema, needs);
}

void drop_unneeded(Pipeline& pipeline, const Needs& needs) {
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (!needs[i] && pipeline.cells[i]) pipeline.cells[i] = {};
  }
}

void filter(Pipeline& pipeline, const Syntax& condition, const Schema& schema) {
  if (pipeline.schedule().explains()) pipeline.describe("filter ", text_of(condition));
  std::vector<const Syntax*> parts;
  list_conjuncts(condition, parts);
  Needs read(schema.size());
  Value test = pipeline.graph().truth(true);
  for (const Syntax* part : parts) {
    // A part that reads no new column joins the test before it.
    const Needs before = read;
    add_needs(*part, schema, read);
    if (read != before) pipeline.keep(std::exchange(test, pipeline.graph().truth(true)));
    test = test & holds(pipeline.lowering().lower(*part, schema, pipeline.cells, test));
  }
  pipeline.keep(test);
}

Execution::Execution(Queue& queue, const Plan& root, std::string* log) : schedule_(queue, log) {
  std::vector<const Plan*> order;
  find_uses(root, order);
  states_[&root].needs.flip();
  std::for_each(order.rbegin(), order.rend(), [&](const Plan* plan) { pass_needs_down(*plan); });
}

/// Lists each step after all those that it uses.
void Execution::find_uses(const Plan& plan, std::vector<const Plan*>& order) {
  State& state = states_[&plan];
  if (state.uses++ != 0) return;
  state.needs.resize(plan.schema.size());
  for (const Plan::Pointer& input : plan.inputs) find_uses(*input, order);
  for (const Syntax::Pointer& expression : plan.expressions) {
    for_each_subquery(*expression, [&](const Plan& subquery) {
      find_uses(subquery, order);
      states_[&subquery].needs.front() = true;
    });
  }
  order.push_back(&plan);
}

void Execution::pass_needs_down(const Plan& plan) {
  if (plan.inputs.empty()) return;
  const Needs& own = states_[&plan].needs;
  const auto* grouping = std::get_if<GroupStep>(&plan.step);
  const bool selects = std::holds_alternative<SelectStep>(plan.step);
  Needs read = selects || grouping != nullptr ? Needs(plan.visible().size()) : own;
  const std::size_t first_result = grouping != nullptr ? grouping->keys.size() : 0;
  for (std::size_t i = 0; i < plan.expressions.size(); ++i) {
    const bool is_read = (!selects && grouping == nullptr) || own[first_result + i];
    if (is_read) add_needs(*plan.expressions[i], plan.visible(), read);
  }
  if (grouping != nullptr) {
    for (const std::size_t key : grouping->keys) read[key] = true;
  } else if (const auto* sorting = std::get_if<SortStep>(&plan.step)) {
    for (const SortStep::Key& key : sorting->keys) read[key.column] = true;
  }
  const auto* joining = std::get_if<JoinStep>(&plan.step);
  const std::size_t left_size = plan.inputs.front()->schema.size();
  if (joining != nullptr) {
    for (const std::size_t key : joining->left_keys) read[key] = true;
    for (const std::size_t key : joining->right_keys) read[left_size + key] = true;
  }
  for (std::size_t input = 0; input < plan.inputs.size(); ++input) {
    Needs& needs = states_[plan.inputs[input].get()].needs;
    const std::size_t first = joining != nullptr && input == 1 ? left_size : 0;
    for (std::size_t i = 0; i < needs.size(); ++i) needs[i] = needs[i] || read[first + i];
  }
}

const Relation& Execution::result_of(const Plan& plan) {
  State& state = states_.at(&plan);
  if (state.result) return *state.result;
  if (std::holds_alternative<SortStep>(plan.step)) return state.result.emplace(sort(*this, plan));
  Collector collector{*this};
  run_step(plan, [&](Pipeline& pipeline) {
    drop_unneeded(pipeline, state.needs);
    collector.add(collect(pipeline), pipeline.is_whole);
    return true;
  });
  return state.result.emplace(collector.take());
}

bool Execution::produce(const Plan& plan, const Consumer& consumer) {
  if (states_.at(&plan).uses == 1 || plan.inputs.empty()) return run_step(plan, consumer);
  Pipeline pipeline{*this, result_of(plan), plan.schema};
  return consumer(pipeline);
}

bool Execution::run_step(const Plan& plan, const Consumer& consumer) {
  if (std::holds_alternative<ScanStep>(plan.step)) return scan(*this, plan, consumer);
  if (std::holds_alternative<NumberStep>(plan.step)) return number(*this, plan, consumer);
  if (const auto* joining = std::get_if<JoinStep>(&plan.step))
    return (joining->left_keys.empty() ? cross_join : join)(*this, plan, consumer);
  if (std::holds_alternative<GroupStep>(plan.step)) return group(*this, plan, consumer);
  if (std::holds_alternative<SortStep>(plan.step)) {
    Pipeline pipeline{*this, sort(*this, plan), plan.schema};
    return consumer(pipeline);
  }
  if (const auto* limit = std::get_if<LimitStep>(&plan.step)) {
    Collector collector{*this};
    produce(*plan.inputs.front(), [&](Pipeline& pipeline) {
      drop_unneeded(pipeline, needs_of(plan));
      collector.add(collect(pipeline, limit->rows - collector.rows()), pipeline.is_whole);
      return collector.rows() < limit->rows;
    });
    Pipeline pipeline{*this, collector.take(), plan.schema};
    return consumer(pipeline);
  }
  return std::ranges::all_of(plan.inputs, [&](const Plan::Pointer& input) {
    return produce(*input, [&](Pipeline& pipeline) {
      if (std::holds_alternative<FilterStep>(plan.step))
        filter(pipeline, *plan.expressions.front(), plan.schema);
      if (std::holds_alternative<SelectStep>(plan.step)) select(pipeline, plan, needs_of(plan));
      pipeline.is_whole &= plan.inputs.size() == 1;
      return consumer(pipeline);
    });
  });
}

}  // namespace detail

namespace query {

Table Query::run(Queue& queue) const {
  return detail::with_fallback(
      queue, [&] { return detail::run(queue, *detail::plan_of(*this), nullptr); });
}

std::string Query::explain(Queue& queue) const {
  return detail::with_fallback(queue, [&] {
    std::string log;
    detail::run(queue, *detail::plan_of(*this), &log);
    return log;
  });
}

Query Query::build(Queue& queue, const JoinKeys& keys) const {
  using namespace detail;
  BuildRequest request{.nulls_equal = keys.nulls_equal,
                       .columns = Needs(plan_of(*this)->schema.size(), true)};
  for (const std::string& key : keys.right)
    request.keys.push_back(index_of(plan_of(*this)->schema, key, "build"));
  if (request.keys.empty()) throw InvalidArgument("build", "it has no key on the right");
  Plan plan = *plan_of(from(run(queue)));
  std::get<ScanStep>(plan.step).built = with_fallback(queue, [&] {
    Execution execution{queue, plan, nullptr};
    auto table = std::make_shared<const JoinTable>(execution, plan.schema,
                                                   execution.producer_of(plan), request);
    execution.schedule().finish();
    return table;
  });
  return query_of(std::move(plan), "build");
}

}  // namespace query
}  // namespace clrt
