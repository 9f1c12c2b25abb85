// The solver benchmarks on cuSPARSE and cuBLAS, on the first CUDA device.
#pragma once

#include <cstddef>
#include <functional>

#include "solver_data.hpp"

namespace bench {

enum class CudaForm {
  multiply_only,   ///< cuSPARSE's default algorithm, which is not repeatable bit for bit.
  host_scalars,    ///< The whole round, as it is usually written.
  device_scalars,  ///< With CUBLAS_POINTER_MODE_DEVICE.
  graph,           ///< The same, replayed as a CUDA graph.
};

/// `measure` gets a function that runs `rounds` and waits for them.
using CudaMeasure = std::function<void(const std::function<void()>&)>;

bool has_cuda_device();
RoundResult run_on_cuda(const SolverData& data, CudaForm form, std::size_t rounds,
                        const CudaMeasure& measure);

}  // namespace bench
