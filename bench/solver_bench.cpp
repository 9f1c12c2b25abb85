// A solver's round and a whole solve on matrices that fit the cache, and SpMV alone on two that do
// not. Where CUDA is present, the round and SpMV also run cuSPARSE and cuBLAS on the same data, and
// report their times beside.
#include <string>
#include <utility>
#include <vector>

#include "cuda_baseline.hpp"
#include "harness.hpp"
#include "solver_data.hpp"

namespace bench {
namespace {

constexpr std::size_t band = 2000;
constexpr std::size_t round_rows = 52'329;

enum class Round { product_only, launched, resident };

void report_cuda([[maybe_unused]] Run& run, [[maybe_unused]] const std::string& name,
                 [[maybe_unused]] const SolverData& data, [[maybe_unused]] CudaForm form,
                 [[maybe_unused]] std::size_t rounds) {
#ifdef CLRT_BENCH_CUDA
  if (run.context.device().type != clrt::DeviceType::gpu || !has_cuda_device()) return;
  const auto measure = [&](const std::function<void()>& work) {
    run.report(name, 1e6 * median_of([&] { return run.time(work); }) / static_cast<double>(rounds));
  };
  data.check(run_on_cuda(data, form, rounds, measure), form != CudaForm::multiply_only);
#endif
}

void measure_rounds(Run& run, const SolverData& data, std::size_t rounds, Round form) {
  const bool with_scalars = form != Round::product_only;
  clrt::Queue& queue = run.queue;
  const std::size_t rows = data.x.size();
  const auto a =
      clrt::CsrMatrix<double>::from_csr(queue, rows, rows, data.offsets, data.columns, data.values);
  const auto x = clrt::upload(queue, data.x);
  const auto w = clrt::upload(queue, data.w);
  const clrt::Buffer<double> y{queue, rows};
  const clrt::Scalar<double> xy{queue};
  const clrt::Scalar<double> wy{queue};
  const clrt::Scalar<double> reciprocal{queue};
  const clrt::Scalar<double> sum{queue};
  const clrt::Scalar<double> norm{queue};

  const auto round = [&] {
    if (!with_scalars) return multiply(queue, a, x, y);
    multiply(queue, a, x, y,
             {set(xy, dot(x, y)), set(wy, dot(w, y)), set(reciprocal, 1 / xy), set(sum, xy + wy),
              set(norm, nrm2(y))});
  };
  clrt::Counters used;
  run.report_median([&] {
    const double seconds = run.time([&] {
      const clrt::Counters before = run.context.counters();
      if (form == Round::resident) {
        clrt::run_grid(queue, rounds, [&](clrt::Step) { round(); },
                       {.launches = clrt::Launches::resident});
      } else {
        for (std::size_t i = 0; i < rounds; ++i) round();
      }
      used = run.context.counters() - before;
    });
    return seconds / static_cast<double>(rounds);
  });
  data.check({clrt::download(queue, y), reciprocal.read(queue), sum.read(queue), norm.read(queue)},
             with_scalars);
  if (form == Round::resident) return run.report("launches", static_cast<double>(used.launches));
  verify(used.uploads + used.downloads + used.host_waits + used.allocations + used.compiles == 0,
         "the loop involved the host");
}

void solver_round(Run& run, Round form) {
  const SolverData data{run.seed(), std::vector(round_rows, 26), band};
  const std::size_t rounds =
      run.context.device().type == clrt::DeviceType::gpu ? run.scaled(10'000) : 20;
  measure_rounds(run, data, rounds, form);
  if (form == Round::resident) return;
  report_cuda(run, "cuda_host_us", data, CudaForm::host_scalars, rounds / 10 + 1);
  report_cuda(run, "cuda_device_us", data, CudaForm::device_scalars, rounds / 10 + 1);
  report_cuda(run, "cuda_graph_us", data, CudaForm::graph, rounds / 10 + 1);
}

/// The time of a whole solve, over its steps.
void measure_solve(Run& run, clrt::Launches launches) {
  clrt::Queue& queue = run.queue;
  const SpringData data{run.seed(), run.scaled(round_rows), 26, band};
  const std::size_t rows = data.b.size();
  const auto a = clrt::CsrMatrix<double>::from_triplets(queue, rows, rows, data.rows, data.columns,
                                                        data.values);
  const auto b = clrt::upload(queue, data.b);
  const clrt::Buffer<double> x{queue, rows};
  const clrt::SolveOptions options{
      .tolerance = 1e-8, .preconditioner = clrt::Preconditioner::jacobi, .launches = launches};
  clrt::SolveResult result;
  clrt::Counters used;
  run.report_median([&] {
    clrt::fill(queue, x, 0);
    const clrt::Counters before = run.context.counters();
    const double seconds = run.time([&] { result = conjugate_gradients(queue, a, b, x, options); });
    used = run.context.counters() - before;
    return seconds / static_cast<double>(result.steps);
  });
  verify(result.converged() && data.residual_of(clrt::download(queue, x)) < 2e-8,
         "x does not solve the system");
  run.report("steps", static_cast<double>(result.steps));
  run.report("launches", static_cast<double>(used.launches));
}

void measure_multiply(Run& run, const std::vector<int>& lengths, std::size_t window) {
  constexpr std::size_t rounds = 20;
  const SolverData data{run.seed(), lengths, window};
  measure_rounds(run, data, rounds, Round::product_only);
  run.report("entries", static_cast<double>(data.values.size()));
  report_cuda(run, "cusparse_us", data, CudaForm::multiply_only, rounds);
}

}  // namespace

void add_solver_benchmarks(const Add& add) {
  constexpr auto unit = benchmark::kMicrosecond;
  add("solver/round", unit, [](Run& run) { solver_round(run, Round::launched); });
  add("solver/round_resident", unit, [](Run& run) { solver_round(run, Round::resident); });
  for (const auto& [name, launches] : {std::pair{"automatic", clrt::Launches::automatic},
                                       std::pair{"chained", clrt::Launches::chained},
                                       std::pair{"resident", clrt::Launches::resident}}) {
    add(std::string{"solver/cg/"} + name, unit,
        [launches = launches](Run& run) { measure_solve(run, launches); });
  }
  add("spmv/even", unit,
      [](Run& run) { measure_multiply(run, std::vector(run.scaled(2 * mebi), 26), band); });
  add("spmv/power_law", unit, [](Run& run) {
    const std::size_t rows = run.scaled(2 * mebi);
    measure_multiply(run, power_law_lengths(run.seed(), rows), rows);
  });
}

}  // namespace bench
