// Runs a join, and catches an error by its type, which a shared library must export.
#include <clrt/clrt.hpp>
#include <iostream>
#include <vector>

int main() try {
  const clrt::Context context;
  clrt::Queue queue{context};
  const clrt::LookupTable table{queue, clrt::upload(queue, std::vector{30, 10, 20})};
  const auto matches = table.probe(queue, clrt::upload(queue, std::vector{99, 20}));
  if (clrt::download(queue, matches.build_rows) != std::vector<clrt::RowId>{2}) return 1;

  try {
    clrt::find_device("no such device");
  } catch (const clrt::DeviceNotFound&) {
    return 0;
  }
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
