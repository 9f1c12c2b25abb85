// The handles of tables, expressions and queries, and the plan that owns the last two.
#pragma once

#include <exception>
#include <forward_list>
#include <mutex>
#include <string>
#include <utility>
#include <variant>

#include "c_api/boundary.hpp"
#include "clrt/query/query.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct clrt_table : clrt::query::Table {};

/// Each holds what was made, or why it was not.
struct clrt_expr {
  std::variant<clrt::c_api::DeferredFailure, clrt::query::Expr, clrt::query::Aggregate> outcome;
};
struct clrt_query {
  std::variant<clrt::c_api::DeferredFailure, clrt::query::Query> outcome;
};

struct clrt_plan {
  template <class Part>
  const Part& keep(Part part) {
    const std::scoped_lock lock{mutex};
    return std::get<Part>(parts.emplace_front(std::move(part)));
  }

  std::mutex mutex;
  std::forward_list<std::variant<clrt_expr, clrt_query, std::string>> parts;
};
// NOLINTEND(readability-identifier-naming)

namespace clrt::c_api {

/// A handle to what `make` returns or throws. Null without a plan, or without memory for a handle.
template <class Handle, class Make>
const Handle* made_in(clrt_plan* plan, const Make& make,
                      const char* function = __builtin_FUNCTION()) noexcept try {
  if (plan == nullptr) return nullptr;
  Handle handle;
  try {
    handle = Handle{make()};
  } catch (const DeferredFailure& earlier) {
    handle.outcome = earlier;
  } catch (...) {
    handle.outcome = DeferredFailure{std::current_exception(), function};
  }
  return &plan->keep(std::move(handle));
} catch (...) {
  return nullptr;
}

/// These throw the error that the handle holds, and refuse one that is null or of another kind.
const query::Expr& expr_in(const clrt_expr* handle);
const query::Aggregate& aggregate_in(const clrt_expr* handle);
const query::Query& query_in(const clrt_query* handle);

}  // namespace clrt::c_api
