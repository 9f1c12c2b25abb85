#include "clrt/join/join.hpp"

#include "join/probe/probe.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt {

Matches join(Queue& queue, const Keys& probe, const Keys& build, const JoinOptions& options) {
  return detail::with_fallback(queue, [&]() -> Matches {
    detail::TableState table{queue, build, {options.nulls_equal}, probe.size()};
    const ProbeOptions probe_options{options.kind, options.ordered};
    const detail::Probe probing{queue, table, probe, probe_options, nullptr};
    if (probing.can_write_unordered()) {
      if (auto matches = table.probe_early(queue, probe, options.kind)) return std::move(*matches);
    }
    table.finish(queue);
    return probing.matches();
  });
}

}  // namespace clrt
