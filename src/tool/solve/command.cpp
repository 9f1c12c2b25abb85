#include "tool/solve/command.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "clrt/linalg/bicgstab.hpp"
#include "clrt/linalg/conjugate_gradients.hpp"
#include "clrt/runtime/transfer.hpp"
#include "tool/console.hpp"
#include "tool/device_queue.hpp"
#include "tool/files/file_error.hpp"
#include "tool/files/progress.hpp"
#include "tool/matrix_market/system.hpp"
#include "tool/solve/report.hpp"
#include "tool/text/number.hpp"

namespace clrt::tool {
namespace {

struct Solution {
  SolveResult result;
  std::vector<double> x;
};

/// The library checks this too, but it counts rows from 0 and knows neither the file nor the flag.
void require_full_diagonal(const std::string& name, const SquareMatrix& a, SolveMethod method) {
  std::vector<bool> filled(a.size);
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    if (a.rows[i] == a.columns[i]) filled[a.rows[i]] = true;
  }
  const auto gap = std::find(filled.begin(), filled.end(), false);
  if (gap == filled.end()) return;
  throw FileError(
      name, "the diagonal is zero in row " + std::to_string(gap - filled.begin() + 1) +
                (method == SolveMethod::bicgstab ? ", so"
                                                 : ", so the matrix is not positive definite and") +
                " the Jacobi preconditioner cannot be used; to try without it, add --no-jacobi");
}

SquareMatrix read_matrix(const SystemOptions& options) {
  const TextFile file = read_text_file(options.matrix);
  SquareMatrix a = options.method == SolveMethod::bicgstab ? read_square_matrix(file)
                                                           : read_symmetric_matrix(file);
  if (a.asymmetry) warn(*a.asymmetry);
  if (options.solver.preconditioner == Preconditioner::jacobi) {
    require_full_diagonal(file.name, a, options.method);
  }
  return a;
}

Solution solve(Queue& queue, const SquareMatrix& a, const std::vector<double>& b,
               const SystemOptions& options) {
  using namespace std::chrono_literals;
  StatusLine status;
  const auto show_progress = [&](std::uint64_t steps, double residual) {
    if (status.is_due())
      status.show(progress_text(steps, residual, *options.solver.tolerance), 100ms);
  };
  const auto matrix =
      CsrMatrix<double>::from_triplets(queue, a.size, a.size, a.rows, a.columns, a.values);
  const Buffer<double> x = upload(queue, std::vector<double>(a.size));
  SolveOptions solver = options.solver;
  solver.progress = show_progress;
  const auto method =
      options.method == SolveMethod::bicgstab ? bicgstab<double> : conjugate_gradients<double>;
  SolveResult result = method(queue, matrix, upload(queue, b), x, solver);
  return {std::move(result), download(queue, x)};
}

void write_history(OutputFile& output, const std::vector<double>& history) {
  try {
    output.write("step,relative_residual\n");
    for (std::size_t step = 0; step < history.size(); ++step) {
      output.write(std::to_string(step) + ',' + format_real(history[step]) + '\n');
    }
    output.commit();
  } catch (const ClosedPipe&) {
    return;  // Its reader has enough, but x and the exit status are still to come.
  }
}

}  // namespace

void run(const SystemOptions& options) {
  // As in a join: the driver first, then the outputs, and only then the long work.
  Queue queue = open_queue(options.device);
  OutputFile output{options.output};
  warn_of_packed_name(options.output);
  std::optional<OutputFile> history;
  if (options.history) history.emplace(*options.history);

  const SquareMatrix a = read_matrix(options);
  const std::vector<double> b =
      options.right_hand_side
          ? read_right_hand_side(read_text_file(*options.right_hand_side), a.size)
          : std::vector<double>(a.size, 1);
  const auto [result, x] = solve(queue, a, b, options);

  // Whatever else can fail comes before x is committed.
  if (history) write_history(*history, result.history);
  const std::string trace = trace_report(queue, options.device);
  const double tolerance = *options.solver.tolerance;
  const bool meets_tolerance = result.residual <= tolerance;
  if (meets_tolerance) {
    write_vector(output, x);
    output.commit();
  }
  std::cerr << solve_report(queue.context().device(), a, result, x) << trace;
  if (!meets_tolerance) throw std::runtime_error(failure_text(result, tolerance));
  if (!result.converged()) warn(doubt_text(result));
}

}  // namespace clrt::tool
