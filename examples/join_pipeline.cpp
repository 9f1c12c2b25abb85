// Three filters, two joins and a group-by, with only sizes crossing to the host between them. The
// query is in shipping_priority.hpp, where the benchmark finds it too.
#include <iostream>

#include "shipping_priority.hpp"

int main() try {
  const clrt::Context context;
  clrt::Queue queue{context};
  const shipping::Tables tables = shipping::generate(500'000, std::random_device{}());
  const clrt::query::Query query = shipping::unshipped_revenue(queue, tables);

  const clrt::Counters loaded = context.counters();
  const clrt::query::Table result = query.run(queue);
  const clrt::Counters used = context.counters() - loaded;
  const std::uint64_t crossed = used.upload_bytes + used.download_bytes;

  const bool right = shipping::agrees(result, shipping::answer_on_host(tables));
  std::cout << query.explain(queue) << tables.item_order.size() << " items gave " << result.size()
            << " orders, " << (right ? "as on the host" : "but the host disagrees") << ". "
            << crossed << " bytes crossed to or from the host.\n";

  // Any column that passes between two stages is at least as large as the result's keys.
  const bool stayed = crossed < result.size() * sizeof(int);
  return right && stayed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
