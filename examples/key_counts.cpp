// The smallest query: counts the rows of each key.
#include <clrt/clrt.hpp>
#include <iostream>
#include <vector>

int main() try {
  using namespace clrt::query;
  const clrt::Context context;
  clrt::Queue queue{context};

  const Table keys{{"key", std::vector{7, -1, 7, 42, 7, -1}}};
  std::cout << from(keys).group_by({"key"}, {count().as("rows")}).sort({"key"}).run(queue);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
