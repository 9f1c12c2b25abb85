// Counts the rows of each key without leaving the device. A lookup table knows where each key's
// rows start; a duplicate of those offsets, shifted by one, says where they end.
#include <clrt/clrt.hpp>
#include <cstdint>
#include <iostream>
#include <vector>

constexpr const char* source = R"(
kernel void count_rows(global const uint* offsets, global const uint* next, global const uint* rows,
                       global const int* keys, global int* distinct, global uint* counts) {
  const size_t i = get_global_id(0);
  distinct[i] = keys[rows[offsets[i]]];
  counts[i] = next[i] - offsets[i];
})";

int main() try {
  const clrt::Context context;
  clrt::Queue queue{context};
  const clrt::Kernel count_rows = clrt::Program{context, source}.kernel("count_rows");

  const auto keys = clrt::upload(queue, std::vector{7, -1, 7, 42, 7, -1});
  const clrt::LookupTable table{queue, keys};
  const clrt::Buffer<int> distinct{queue, table.distinct_keys()};
  const clrt::Buffer<std::uint32_t> counts{queue, table.distinct_keys()};
  {
    const clrt::DeviceOnlyScope no_round_trips{context};
    const clrt::KeyGroups groups = table.groups(queue);
    const auto next = clrt::duplicate(queue, groups.offsets);
    clrt::shift(queue, next, -1);
    count_rows(queue, counts.size(), groups.offsets, next, groups.rows, keys, distinct, counts);
  }

  const std::vector<int> host_keys = clrt::download(queue, distinct);
  const std::vector<std::uint32_t> host_counts = clrt::download(queue, counts);
  for (std::size_t i = 0; i < host_keys.size(); ++i) {
    std::cout << "key " << host_keys[i] << ": " << host_counts[i] << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
