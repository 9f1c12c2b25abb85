// The solver benchmarks on cuSPARSE and cuBLAS, and the primitives on CUB, on the first CUDA
// device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "solver_data.hpp"

namespace bench {

enum class CudaForm {
  multiply_only,   ///< cuSPARSE's default algorithm, which is not repeatable bit for bit.
  host_scalars,    ///< The whole round, as it is usually written.
  device_scalars,  ///< With CUBLAS_POINTER_MODE_DEVICE.
  graph,           ///< The same, replayed as a CUDA graph.
};

/// `measure` gets a function that does the work and waits for it.
using CudaMeasure = std::function<void(const std::function<void()>&)>;

bool has_cuda_device();
RoundResult run_on_cuda(const SolverData& data, CudaForm form, std::size_t rounds,
                        const CudaMeasure& measure);

enum class CubWork { sort_keys, sort_pairs, inclusive_sum, sum };

/// Returns the sorted keys, the sorted pairs' values, which are the rows' numbers, or the sums.
std::vector<std::uint32_t> run_on_cub(const std::vector<std::uint32_t>& input, CubWork work,
                                      const CudaMeasure& measure);

}  // namespace bench
