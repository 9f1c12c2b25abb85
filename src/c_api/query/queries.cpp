#include "c_api/query/plan.hpp"

using namespace clrt;
using namespace clrt::c_api;

namespace {

std::vector<std::string> key_names(const char* const* names, std::size_t count,
                                   std::string_view parameter) {
  return converted(names, count, parameter,
                   [](const char* name) { return required_text(name, "key"); });
}

query::SortKey sort_key(const clrt_sort_key& key) {
  return {required_text(key.column, "column"), key.descending != 0,
          key.nulls_first != 0 ? query::Nulls::first : query::Nulls::last};
}

}  // namespace

const clrt_query* clrt_query_from(clrt_plan* plan, const clrt_table* table) {
  return made_in<clrt_query>(plan, [&] { return query::from(required(table, "table")); });
}

const clrt_query* clrt_query_filter(clrt_plan* plan, const clrt_query* input,
                                    const clrt_expr* condition) {
  return made_in<clrt_query>(plan, [&] { return query_in(input).filter(expr_in(condition)); });
}

const clrt_query* clrt_query_select(clrt_plan* plan, const clrt_query* input,
                                    const clrt_expr* const* columns, size_t count) {
  return made_in<clrt_query>(
      plan, [&] { return query_in(input).select(converted(columns, count, "columns", expr_in)); });
}

const clrt_query* clrt_query_with_columns(clrt_plan* plan, const clrt_query* input,
                                          const clrt_expr* const* columns, size_t count) {
  return made_in<clrt_query>(plan, [&] {
    return query_in(input).with_columns(converted(columns, count, "columns", expr_in));
  });
}

const clrt_query* clrt_query_join(clrt_plan* plan, const clrt_query* left, const clrt_query* right,
                                  const char* const* left_keys, const char* const* right_keys,
                                  size_t key_count, const clrt_join_options* options) {
  return made_in<clrt_query>(plan, [&] {
    const clrt_join_options given = options_or_defaults(options);
    return query_in(left).join(
        query_in(right),
        {key_names(left_keys, key_count, "left_keys"),
         key_names(right_keys, key_count, "right_keys"), given.nulls_equal != 0},
        join_kind(given.kind),
        given.residual != nullptr ? std::optional{expr_in(given.residual)} : std::nullopt);
  });
}

const clrt_query* clrt_query_cross_join(clrt_plan* plan, const clrt_query* left,
                                        const clrt_query* right) {
  return made_in<clrt_query>(plan, [&] { return query_in(left).cross_join(query_in(right)); });
}

const clrt_query* clrt_query_group_by(clrt_plan* plan, const clrt_query* input,
                                      const char* const* keys, size_t key_count,
                                      const clrt_expr* const* aggregates, size_t count) {
  return made_in<clrt_query>(plan, [&] {
    return query_in(input).group_by(key_names(keys, key_count, "keys"),
                                    converted(aggregates, count, "aggregates", aggregate_in));
  });
}

const clrt_query* clrt_query_sort(clrt_plan* plan, const clrt_query* input,
                                  const clrt_sort_key* keys, size_t count) {
  return made_in<clrt_query>(
      plan, [&] { return query_in(input).sort(converted(keys, count, "keys", sort_key)); });
}

const clrt_query* clrt_query_limit(clrt_plan* plan, const clrt_query* input, size_t rows) {
  return made_in<clrt_query>(plan, [&] { return query_in(input).limit(rows); });
}

const clrt_query* clrt_query_concatenate(clrt_plan* plan, const clrt_query* const* queries,
                                         size_t count) {
  return made_in<clrt_query>(
      plan, [&] { return query::concatenate(converted(queries, count, "queries", query_in)); });
}

clrt_status clrt_query_check(const clrt_query* query) {
  return status_of([&] { query_in(query); });
}

clrt_status clrt_query_run(clrt_queue* queue, const clrt_query* query, clrt_table** result) {
  return create(result, "result", [&] { return query_in(query).run(required(queue, "queue")); });
}

clrt_status clrt_query_explain(clrt_queue* queue, clrt_plan* plan, const clrt_query* query,
                               const char** text) {
  return status_of([&] {
    const char*& output = required(text, "text");
    output = required(plan, "plan").keep(query_in(query).explain(required(queue, "queue"))).c_str();
  });
}
