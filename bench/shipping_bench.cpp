// TPC-H's query 3, as the examples write it.
#include "../examples/shipping_priority.hpp"
#include "harness.hpp"

namespace bench {
namespace {

/// The tables have the sizes of TPC-H's scale factor 10.
void measure_shipping_priority(Run& run) {
  const auto host = shipping::generate(static_cast<int>(run.scaled(15'000'000)), run.seed());
  const shipping::DeviceTables tables = shipping::to_device(run.queue, host);
  const shipping::Query query{run.context};
  clrt::Counters used;
  const shipping::Result result = run.time_rows(host.item_order.size(), [&] {
    const clrt::Counters before = run.context.counters();
    shipping::Result trial = query(run.queue, tables);
    used = run.context.counters() - before;
    return trial;
  });
  verify(shipping::agrees(run.queue, result, shipping::answer_on_host(host)),
         "the host has another answer");
  run.report("host_bytes", static_cast<double>(used.upload_bytes + used.download_bytes));
}

}  // namespace

void add_shipping_benchmarks(const Add& add) {
  add("query/shipping_priority", benchmark::kMillisecond, measure_shipping_priority);
}

}  // namespace bench
