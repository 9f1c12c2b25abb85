#pragma once

#include <future>
#include <optional>

#include "join/host/sizes.hpp"
#include "runtime/context/context_state.hpp"

namespace clrt::detail {

/// Calls `use(rows, look_up(queue, rows))` for each batch of `probe`, in order, and at least once.
/// While `use` has one batch on this thread, `look_up` has the next on a thread and a queue of its
/// own, so that uploads, kernels and downloads overlap.
template <class LookUp, class Use>
void for_each_batch(Queue& queue, const HostRows& probe, const BatchSizes& sizes,
                    const LookUp& look_up, const Use& use) {
  const std::launch policy = state_of(queue.context()).workers.threads() != 0
                                 ? std::launch::async | std::launch::deferred
                                 : std::launch::deferred;
  std::optional<Queue> ahead;
  HostRows rows = sizes.batch(probe, 0);
  auto found = look_up(queue, rows);
  for (std::size_t first = rows.size(); first < probe.size(); first += rows.size()) {
    if (!ahead) ahead.emplace(queue.context());
    const HostRows next_rows = sizes.batch(probe, first);
    auto next = std::async(policy, [&] {
      auto next_found = look_up(*ahead, next_rows);
      ahead->finish();  // or to use the result would be to wait for the batch after it too
      return next_found;
    });
    use(rows, found);
    found = next.get();
    rows = next_rows;
  }
  use(rows, found);
}

}  // namespace clrt::detail
