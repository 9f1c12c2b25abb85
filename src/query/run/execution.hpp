// One run of a plan. Each step hands its consumer one pipeline, or several one after another, and
// always at least one. A breaker consumes all of its input before it hands anything on.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "query/plan/plan.hpp"
#include "query/run/pipeline.hpp"

namespace clrt::detail {

/// For each column of a step, whether anything reads it.
using Needs = std::vector<bool>;

class Execution {
 public:
  Execution(Queue& queue, const Plan& root, std::string* log);

  Schedule& schedule() noexcept { return schedule_; }
  const Needs& needs_of(const Plan& plan) const { return states_.at(&plan).needs; }

  /// Returns false if the consumer has had enough.
  bool produce(const Plan& plan, const Consumer& consumer);
  Producer producer_of(const Plan& plan) {
    return [this, &plan](const Consumer& consumer) { return produce(plan, consumer); };
  }
  /// All its rows, which are found once however often this is called.
  const Relation& result_of(const Plan& plan);

 private:
  struct State {
    Needs needs;
    std::size_t uses = 0;
    std::optional<Relation> result;
  };

  void find_uses(const Plan& plan, std::vector<const Plan*>& order);
  void pass_needs_down(const Plan& plan);
  bool run_step(const Plan& plan, const Consumer& consumer);

  Schedule schedule_;
  std::unordered_map<const Plan*, State> states_;
};

/// The steps that have files of their own.
bool scan(Execution& execution, const Plan& plan, const Consumer& consumer);
bool join(Execution& execution, const Plan& plan, const Consumer& consumer);
bool cross_join(Execution& execution, const Plan& plan, const Consumer& consumer);
bool group(Execution& execution, const Plan& plan, const Consumer& consumer);
Relation sort(Execution& execution, const Plan& plan);

/// Keeps the rows for which a condition is true. Each part of a conjunction is a test of its own,
/// so that a column is read only for the rows that have passed those before.
void filter(Pipeline& pipeline, const Syntax& condition, const Schema& schema);
/// Marks the columns that an expression names.
void add_needs(const Syntax& syntax, const Schema& schema, Needs& needs);
/// Empties the cells that nothing reads.
void drop_unneeded(Pipeline& pipeline, const Needs& needs);

}  // namespace clrt::detail
