// With one row on the right, a cross join is a step of the left pipeline. Otherwise a pair's number
// says which two rows it has.
#include <algorithm>

#include "query/run/collect.hpp"
#include "query/run/execution.hpp"

namespace clrt::detail {

bool cross_join(Execution& execution, const Plan& plan, const Consumer& consumer) {
  const Plan& left_side = *plan.inputs[0];
  const Schema& right_names = plan.inputs[1]->schema;
  const Relation& right = execution.result_of(*plan.inputs[1]);
  return execution.produce(left_side, [&](Pipeline& left) {
    if (right.rows == 1) {
      left.add_row(right, right_names, left.graph().constant(ty::u32, 0));
      return consumer(left);
    }
    drop_unneeded(left, execution.needs_of(left_side));
    const Relation rows = collect(left);
    const std::size_t step =
        std::max<std::size_t>(INT32_MAX / std::max<std::size_t>(right.rows, 1), 1);
    for (std::size_t first = 0;; first += step) {
      const std::size_t count = std::min(step, rows.rows - first);
      Pipeline pairs{execution, count * right.rows, "pairs of a cross join"};
      pairs.is_whole = left.is_whole && count == rows.rows;
      pairs.is_ordered = false;
      const Value width = pairs.graph().number(static_cast<std::uint32_t>(right.rows), "width");
      const Value pair = pairs.row();
      pairs.add_row(
          rows, left_side.schema,
          pair / width + pairs.graph().number(static_cast<std::uint32_t>(first), "first"));
      pairs.add_row(right, right_names, pair % width);
      if (!consumer(pairs)) return false;
      if (first + step >= rows.rows) return true;
    }
  });
}

}  // namespace clrt::detail
