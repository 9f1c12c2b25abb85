// The clock and the counters that the benchmarks of whole queries share.
#pragma once

#include <clrt/query/query.hpp>

#include "harness.hpp"

namespace bench {

enum class Timing : std::uint8_t {
  to_host,    ///< The median time to run the query and download its result.
  on_device,  ///< The median time to run it.
  first_run,  ///< The time to run it once, with its compiles, and download its result.
};

/// Reports the time, the `waits` and `launches` of one run, and as `extra_MiB` the most device
/// memory that it held beyond its inputs. Returns the last result.
clrt::query::Table time_query(Run& run, const clrt::query::Query& query, Timing timing);

}  // namespace bench
