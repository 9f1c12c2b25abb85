// Three filters, two joins and a group-by, with only sizes crossing to the host between them. The
// query is in shipping_priority.hpp, where the benchmark finds it too.
#include <iostream>

#include "shipping_priority.hpp"

int main() try {
  const clrt::Context context;
  clrt::Queue queue{context};
  const shipping::Query query{context};
  const shipping::HostTables host = shipping::generate(500'000, std::random_device{}());
  const shipping::DeviceTables tables = shipping::to_device(queue, host);

  const clrt::Counters loaded = context.counters();
  const shipping::Result result = query(queue, tables);
  const clrt::Counters used = context.counters() - loaded;
  const std::uint64_t crossed = used.upload_bytes + used.download_bytes;

  const bool right = shipping::agrees(queue, result, shipping::answer_on_host(host));
  std::cout << host.item_order.size() << " items gave " << result.order_key.size() << " orders, "
            << (right ? "as on the host" : "but the host disagrees") << ".\n"
            << "The tables have " << loaded.upload_bytes << " bytes. In " << used.launches
            << " launches, " << crossed << " bytes crossed to or from the host.\n";

  // Any column that passes between two stages is at least as large as the result's keys.
  const bool stayed = crossed < result.order_key.size() * sizeof(int);
  return right && stayed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
