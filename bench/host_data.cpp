#include "host_data.hpp"

#include <algorithm>
#include <future>
#include <thread>

namespace bench {

void in_parallel(std::size_t size, const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  const std::size_t share = (size + cores - 1) / cores;
  std::vector<std::future<void>> tasks;
  for (std::size_t first = 0; first < size; first += share) {
    tasks.push_back(std::async(std::launch::async, work, first, std::min(first + share, size)));
  }
  for (std::future<void>& task : tasks) task.get();
}

void draw_rows(Run& run, const std::vector<std::vector<int>*>& columns, std::size_t rows,
               const std::function<void(Random&, std::size_t, std::size_t)>& draw) {
  in_parallel(columns.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) columns[i]->resize(rows);
  });
  const std::uint64_t seed = run.seed();
  in_parallel(rows, [&](std::size_t first, std::size_t end) {
    Random random{Random{seed + first}.next()};
    draw(random, first, end);
  });
}

Numbers draw_below(Run& run, std::size_t size, std::uint64_t end) {
  Random random{run.seed()};
  Numbers numbers(size);
  for (std::uint32_t& number : numbers) number = random.below(end);
  return numbers;
}

}  // namespace bench
