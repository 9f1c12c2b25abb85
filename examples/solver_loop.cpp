// Rounds of y = A x, two dot products, a reciprocal, a sum and a norm: `solver_loop [ROUNDS]`.
#include <chrono>
#include <clrt/clrt.hpp>
#include <cmath>
#include <iostream>
#include <random>
#include <string>
#include <vector>

/// 26 random entries a row, within a band of 2000.
clrt::CsrMatrix<double> banded_matrix(clrt::Queue& queue, int size) {
  std::mt19937 random;
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<double> values;
  for (int entry = 0; entry < 26 * size; ++entry) {
    const int row = entry / 26;
    rows.push_back(row);
    columns.push_back(std::uniform_int_distribution{std::max(row - 1000, 0),
                                                    std::min(row + 1000, size - 1)}(random));
    values.push_back(std::uniform_real_distribution{0.0, 1.0}(random));
  }
  return clrt::CsrMatrix<double>::from_triplets(queue, size, size, rows, columns, values);
}

int main(int argc, char** argv) try {
  constexpr int size = 52'329;
  const int rounds = argc > 1 ? std::stoi(argv[1]) : 100'000;
  const clrt::Context context;
  clrt::Queue queue{context};
  const auto a = banded_matrix(queue, size);
  const auto x = clrt::upload(queue, std::vector(size, 1.0));
  const auto w = clrt::upload(queue, std::vector(size, 0.5));
  const clrt::Buffer<double> y{queue, size};

  const auto measure = [&](const char* name, const auto& round) {
    round();  // compiles
    queue.finish();
    const clrt::Counters before = context.counters();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < rounds; ++i) round();
    queue.finish();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    const clrt::Counters used = context.counters() - before;
    std::cout << name << ": " << time.count() / rounds << " microseconds a round; " << used.launches
              << " launches, " << used.downloads << " downloads, " << used.allocations
              << " allocations\n";
  };

  // The naive way: each scalar comes to the host, and the device waits while it does.
  const clrt::Scalar<double> result{queue};
  const auto to_host = [&](const clrt::Expression& expression) {
    evaluate(queue, {set(result, expression)});
    return result.read(queue);
  };
  double host_sum = 0;
  double host_norm = 0;
  measure("scalars on the host", [&] {
    multiply(queue, a, x, y);
    const double xy = to_host(dot(x, y));
    host_sum = 1 / xy + to_host(dot(w, y));
    host_norm = to_host(nrm2(y));
  });

  // Ours: one or two launches a round, and nothing leaves the device until it is read.
  const clrt::Scalar<double> reciprocal{queue};
  const clrt::Scalar<double> sum{queue};
  const clrt::Scalar<double> norm{queue};
  measure("scalars on the device", [&] {
    multiply(
        queue, a, x, y,
        {set(reciprocal, 1 / dot(x, y)), set(sum, reciprocal + dot(w, y)), set(norm, nrm2(y))});
  });

  std::cout << "sum " << sum.read(queue) << ", norm " << norm.read(queue) << '\n';
  const auto close = [](double one, double other) { return std::abs(one - other) < 1e-12 * other; };
  return close(sum.read(queue), host_sum) && close(norm.read(queue), host_norm) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
