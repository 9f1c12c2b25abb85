#include "c_api/query/plan.hpp"

namespace clrt::c_api {
namespace {

template <class Handle>
const auto& outcome_of(const Handle* handle, const std::string& what) {
  if (handle == nullptr) refuse(what + " is null, or was made without a plan");
  if (const auto* failure = std::get_if<DeferredFailure>(&handle->outcome))
    throw DeferredFailure{*failure};
  return handle->outcome;
}

}  // namespace

const query::Expr& expr_in(const clrt_expr* handle) {
  const auto* expr = std::get_if<query::Expr>(&outcome_of(handle, "an expression"));
  if (expr == nullptr)
    refuse(
        "an aggregate is no operand; give it to clrt_query_group_by, and compute with that step's "
        "columns");
  return *expr;
}

const query::Aggregate& aggregate_in(const clrt_expr* handle) {
  const auto* aggregate = std::get_if<query::Aggregate>(&outcome_of(handle, "an aggregate"));
  if (aggregate == nullptr) refuse(to_string(expr_in(handle)) + " is no aggregate");
  return *aggregate;
}

const query::Query& query_in(const clrt_query* handle) {
  return std::get<query::Query>(outcome_of(handle, "a query"));
}

}  // namespace clrt::c_api

clrt_status clrt_plan_create(clrt_plan** plan) {
  return clrt::c_api::create(plan, "plan", [] { return clrt_plan{}; });
}

void clrt_plan_release(clrt_plan* plan) { delete plan; }
