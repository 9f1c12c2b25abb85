#include "harness.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace bench {

Run::Run(const Options& options, benchmark::State& state)
    : context(options.context), queue(context), options_(options), state_(state) {}

double Run::time(const std::function<void()>& work) {
  queue.finish();
  const auto start = std::chrono::steady_clock::now();
  work();
  queue.finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Run::report_median(const std::function<double()>& trial) {
  const double seconds = median_of(trial);
  report_once(seconds);
  return seconds;
}

void Run::report_once(double seconds) {
  while (state_.KeepRunning()) state_.SetIterationTime(seconds);
}

void Run::save(const std::string& name, std::span<const std::byte> bytes) const {
  if (options_.save_folder.empty()) return;
  const std::filesystem::path path = options_.save_folder / name;
  std::ofstream file{path, std::ios::binary};
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double median_of(const std::function<double()>& trial) {
  trial();
  std::vector<double> seconds(7);
  std::ranges::generate(seconds, trial);
  return median(seconds);
}

void verify(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("verification failed: " + what);
}

}  // namespace bench
