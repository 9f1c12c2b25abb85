#include <charconv>
#include <iostream>
#include <optional>
#include <string_view>

#include "harness.hpp"

namespace {

using bench::Options;

void print_help() {
  std::cout
      << "clrt-bench [--device SELECTOR] [--shrink N] [--trace FILE] [--save FOLDER]\n"
         "           [benchmark options]\n"
         "  --device  gpu, cpu, an index or part of a name\n"
         "  --shrink  divide all sizes by N; by default 1 on a GPU and 16 on a CPU\n"
         "  --trace   write a trace of each benchmark, and print its summary\n"
         "  --save    write the columns and results of one ssb family, for another engine\n\n";
  benchmark::PrintDefaultHelp();
}

/// Reads what Google Benchmark has left of the command line.
std::optional<Options> parse(int argc, char** argv) {
  Options options;
  for (int i = 1; i < argc; i += 2) {
    const std::string_view flag = argv[i];
    const std::string_view value = i + 1 < argc ? argv[i + 1] : "";
    if (flag == "--device" && !value.empty()) {
      options.context.device = value;
    } else if (flag == "--trace" && !value.empty()) {
      options.context.trace_file = value;
    } else if (flag == "--save" && !value.empty()) {
      options.save_folder = value;
    } else if (flag != "--shrink" ||
               std::from_chars(value.begin(), value.end(), options.shrink).ptr != value.end() ||
               options.shrink == 0) {
      std::cerr << "clrt-bench: cannot use '" << flag << ' ' << value << "'; see --help\n";
      return {};
    }
  }
  return options;
}

bool run_benchmarks(Options options) {
  const clrt::Device device = clrt::find_device(options.context.device);
  if (options.shrink == 0) options.shrink = device.type == clrt::DeviceType::gpu ? 1 : 16;
  benchmark::AddCustomContext("device", device.name + ", driver " + device.driver_version);
  benchmark::AddCustomContext("shrink", std::to_string(options.shrink));

  bool passed = true;
  const auto add = [&](const std::string& name, benchmark::TimeUnit unit, const bench::Body& body) {
    const auto guarded = [&, body](benchmark::State& state) {
      try {
        bench::Run run{options, state};
        body(run);
        if (!run.context.trace_file().empty()) std::cerr << run.context.trace_summary();
      } catch (const std::exception& error) {
        state.SkipWithError(error.what());
        passed = false;
      }
    };
    benchmark::RegisterBenchmark(name.c_str(), guarded)->Iterations(1)->UseManualTime()->Unit(unit);
  };
  bench::add_join_benchmarks(add);
  bench::add_select_benchmarks(add);
  bench::add_sort_benchmarks(add);
  bench::add_gather_benchmarks(add);
  bench::add_group_by_benchmarks(add);
  bench::add_ssb_benchmarks(add);
  bench::add_tpch_benchmarks(add);
  bench::add_shipping_benchmarks(add);
  bench::add_host_join_benchmarks(add);
  bench::add_memory_benchmarks(add);
  bench::add_loop_benchmarks(add);
  bench::add_pipeline_benchmarks(add);
  bench::add_solver_benchmarks(add);
  return benchmark::RunSpecifiedBenchmarks() != 0 && passed;
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv, print_help);
  const std::optional<Options> options = parse(argc, argv);
  if (!options) return 2;
  return run_benchmarks(*options) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "clrt-bench: " << error.what() << '\n';
  return 1;
}
