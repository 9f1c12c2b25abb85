// Every benchmark draws random data anew each time it is started, verifies its output, and reports
// the median wall-clock time of several runs after a warm-up.
#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <clrt/clrt.hpp>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace bench {

constexpr std::size_t mebi = std::size_t{1} << 20U;

/// From the command line.
struct Options {
  clrt::ContextOptions context;
  std::size_t shrink = 0;
  std::filesystem::path save_folder;
};

/// What one benchmark works with. Each gets a context of its own, so its memory is its own too.
class Run {
 public:
  Run(const Options& options, benchmark::State& state);

  /// A size chosen for the H100, divided by `--shrink`.
  std::size_t scaled(std::size_t size) const {
    return std::max<std::size_t>(size / options_.shrink, 1);
  }
  std::uint64_t seed() { return random_(); }

  /// The seconds that `work` takes, from an idle queue to an idle queue.
  double time(const std::function<void()>& work);
  /// Reports and returns the `median_of` a trial that returns seconds.
  double report_median(const std::function<double()>& trial);
  void report_once(double seconds);
  void report(const std::string& name, double value) { state_.counters[name] = value; }

  /// Reports the median time and the rate of `work`, and returns its last result.
  template <class Work>
  auto time_rows(std::size_t rows, const Work& work) {
    std::optional<decltype(work())> result;
    const double seconds = report_median([&] {
      result.reset();
      return time([&] { result.emplace(work()); });
    });
    report("Grows/s", 1e-9 * static_cast<double>(rows) / seconds);
    return std::move(result).value();
  }

  /// Writes a file into the folder that `--save` names, if it names one.
  void save(const std::string& name, std::span<const std::byte> bytes) const;

  clrt::Context context;
  clrt::Queue queue;

 private:
  Options options_;
  benchmark::State& state_;
  std::mt19937_64 random_{std::random_device{}()};
};

/// Of an odd number of values.
double median(std::vector<double> values);
/// Calls `trial` once to warm up, and returns the median of seven more calls.
double median_of(const std::function<double()>& trial);

/// Throws, which fails the benchmark and the program, unless `holds`.
void verify(bool holds, const std::string& what);

using Body = std::function<void(Run&)>;
using Add = std::function<void(const std::string& name, benchmark::TimeUnit unit, Body body)>;

void add_join_benchmarks(const Add& add);
void add_select_benchmarks(const Add& add);
void add_sort_benchmarks(const Add& add);
void add_gather_benchmarks(const Add& add);
void add_group_by_benchmarks(const Add& add);
void add_ssb_benchmarks(const Add& add);
void add_tpch_benchmarks(const Add& add);
void add_shipping_benchmarks(const Add& add);
void add_host_join_benchmarks(const Add& add);
void add_loop_benchmarks(const Add& add);
void add_pipeline_benchmarks(const Add& add);
void add_solver_benchmarks(const Add& add);
void add_memory_benchmarks(const Add& add);

}  // namespace bench
