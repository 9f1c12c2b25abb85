#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "join/kinds.hpp"
#include "query/plan/plan.hpp"
#include "runtime/base/text.hpp"

namespace clrt::query {

using namespace detail;

namespace {

constexpr std::string_view joining = "join";

/// Both sides' columns, each with a name of its own.
Plan side_by_side(JoinStep step, const Plan::Pointer& left, const Plan::Pointer& right) {
  Plan plan{std::move(step), left->schema, {left, right}};
  for (NamedType column : right->schema) {
    const auto is_in = [&](const Schema& schema) {
      return std::ranges::count(schema, column.name, &NamedType::name) != 0;
    };
    if (is_in(left->schema)) {
      do {
        column.name += "_right";
      } while (is_in(plan.schema) || is_in(right->schema));
    }
    plan.schema.push_back(std::move(column));
  }
  return plan;
}

JoinStep step_for(const Schema& left, const Schema& right, const JoinKeys& keys, JoinKind kind) {
  check_kind(joining, kind);
  if (keys.left.empty() || keys.left.size() != keys.right.size()) {
    throw InvalidArgument(joining, concat("it has ", keys.left.size(), " keys on the left and ",
                                          keys.right.size(), " on the right; ",
                                          keys.left.empty() && keys.right.empty()
                                              ? "to have none, use cross_join"
                                              : "name both sides', as on() does"));
  }
  JoinStep step{.kind = kind, .nulls_equal = keys.nulls_equal};
  for (std::size_t i = 0; i < keys.left.size(); ++i) {
    const NamedType& one = left[step.left_keys.emplace_back(
        index_of(left, keys.left[i], joining, "the left side's "))];
    const NamedType& other = right[step.right_keys.emplace_back(
        index_of(right, keys.right[i], joining, "the right side's "))];
    // Many decimals equal one float, which so has no code among theirs.
    const auto has = [&](Kind wanted) {
      return one.type.kind() == wanted || other.type.kind() == wanted;
    };
    const bool is_inexact = has(Kind::decimal) && has(Kind::floating);
    if (is_inexact || !common_type(one.type, other.type)) {
      throw InvalidArgument(joining, concat("'", one.name, "' is ", to_string(one.type), " and '",
                                            other.name, "' is ", to_string(other.type),
                                            is_inexact ? "; cast one to the other's type"
                                                       : ", which cannot be equal"));
    }
  }
  return step;
}

}  // namespace

Query Query::join(const Query& right, const JoinKeys& keys, JoinKind kind,
                  const std::optional<Expr>& residual) const {
  const Schema& own = plan_of(*this)->schema;
  const JoinStep step = step_for(own, plan_of(right)->schema, keys, kind);
  Plan plan = side_by_side(step, plan_of(*this), plan_of(right));
  if (residual) {
    const Type type =
        type_of(*plan.expressions.emplace_back(syntax_of(*residual)), plan.schema, joining);
    if (common_type(type, Type::boolean()) != Type::boolean()) {
      throw InvalidArgument(
          joining, concat(to_string(*residual), " is ", to_string(type), ", not a condition"));
    }
  }

  std::vector<Expr> columns;
  std::vector<bool> is_merged(plan.schema.size());
  columns.reserve(plan.schema.size());
  for (const NamedType& column : own) columns.push_back(col(column.name));
  for (std::size_t i = 0; i < keys.left.size(); ++i) {
    const std::size_t twin = own.size() + step.right_keys[i];
    if (keys.left[i] != keys.right[i]) continue;
    is_merged[twin] = true;
    if (keeps_unmatched_build_rows(kind)) {
      columns[step.left_keys[i]] =
          coalesce({col(keys.left[i]), col(plan.schema[twin].name)}).as(keys.left[i]);
    }
  }
  for (std::size_t i = own.size(); i < plan.schema.size() && has_build_rows(kind); ++i) {
    if (!is_merged[i]) columns.push_back(col(plan.schema[i].name));
  }
  const bool keeps_all = columns.size() == plan.schema.size();
  const Query joined = query_of(std::move(plan), joining);
  return keeps_all ? joined : joined.select(columns);
}

Query Query::cross_join(const Query& right) const {
  return query_of(side_by_side({JoinKind::inner}, plan_of(*this), plan_of(right)), "cross_join");
}

}  // namespace clrt::query
