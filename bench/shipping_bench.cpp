// TPC-H's query 3 as the examples write it, at scale factor 10. The result stays on the device.
#include "../examples/shipping_priority.hpp"
#include "query_timing.hpp"

namespace bench {

void add_shipping_benchmarks(const Add& add) {
  add("query/shipping_priority", benchmark::kMillisecond, [](Run& run) {
    const auto tables = shipping::generate(static_cast<int>(run.scaled(15'000'000)), run.seed());
    const clrt::query::Query query = shipping::unshipped_revenue(run.queue, tables);
    verify(shipping::agrees(time_query(run, query, Timing::on_device),
                            shipping::answer_on_host(tables)),
           "the host has another answer");
  });
}

}  // namespace bench
