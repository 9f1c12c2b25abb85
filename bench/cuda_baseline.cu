#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusparse.h>

#include "cuda_baseline.hpp"
#include "cuda_owner.hpp"

namespace bench {
namespace {

struct Scalars {
  double xy, wy, reciprocal, sum, norm;
};

__host__ __device__ void combine(Scalars& scalars) {
  scalars.reciprocal = 1 / scalars.xy;
  scalars.sum = scalars.xy + scalars.wy;
}

__global__ void combine_on_device(Scalars* scalars) { combine(*scalars); }

/// y = A x on `stream`, with the analysis done beforehand.
std::function<void()> prepare_multiply(Owner& owner, const SolverData& data, double* x, double* y,
                                       cudaStream_t stream) {
  static constexpr double one = 1;
  static constexpr double zero = 0;
  const auto rows = static_cast<std::int64_t>(data.x.size());
  const auto sparse = owner.make<cusparseHandle_t>(cusparseCreate, cusparseDestroy);
  check(cusparseSetStream(sparse, stream));
  const auto a = owner.make<cusparseSpMatDescr_t>(
      [&](auto* made) {
        return cusparseCreateCsr(made, rows, rows, data.offsets.back(), owner.upload(data.offsets),
                                 owner.upload(data.columns), owner.upload(data.values),
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                 CUDA_R_64F);
      },
      cusparseDestroySpMat);
  const auto describe = [&](double* values) {
    return owner.make<cusparseDnVecDescr_t>(
        [&](auto* made) { return cusparseCreateDnVec(made, rows, values, CUDA_R_64F); },
        cusparseDestroyDnVec);
  };
  const auto call = [sparse, a, in = describe(x), out = describe(y)](auto function, auto* last) {
    check(function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, in, &zero, out, CUDA_R_64F,
                   CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  char* workspace = owner.upload(std::vector<char>(bytes + 1));
#if CUSPARSE_VERSION >= 12300
  call(cusparseSpMV_preprocess, workspace);
#endif
  return [=] { call(cusparseSpMV, workspace); };
}

}  // namespace

bool has_cuda_device() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count != 0;
}

RoundResult run_on_cuda(const SolverData& data, CudaForm form, std::size_t rounds,
                        const CudaMeasure& measure) {
  Owner owner;
  const int rows = static_cast<int>(data.x.size());
  RoundResult result{std::vector<double>(rows)};
  Scalars host{};
  double* x = owner.upload(data.x);
  double* w = owner.upload(data.w);
  double* y = owner.upload(result.y);
  const bool on_host = form == CudaForm::host_scalars;
  Scalars* scalars = on_host ? &host : owner.upload(std::vector{host});

  const auto stream = owner.make<cudaStream_t>(cudaStreamCreate, cudaStreamDestroy);
  const auto blas = owner.make<cublasHandle_t>(cublasCreate, cublasDestroy);
  check(cublasSetStream(blas, stream));
  check(
      cublasSetPointerMode(blas, on_host ? CUBLAS_POINTER_MODE_HOST : CUBLAS_POINTER_MODE_DEVICE));
  constexpr std::size_t workspace = 32U << 20U;  // so that a captured graph allocates nothing
  check(cublasSetWorkspace(blas, owner.upload(std::vector<char>(workspace)), workspace));

  const std::function<void()> multiply = prepare_multiply(owner, data, x, y, stream);
  std::function<void()> round = [&] {
    multiply();
    if (form == CudaForm::multiply_only) return;
    check(cublasDdot(blas, rows, x, 1, y, 1, &scalars->xy));
    check(cublasDdot(blas, rows, w, 1, y, 1, &scalars->wy));
    if (on_host) {
      combine(host);
    } else {
      combine_on_device<<<1, 1, 0, stream>>>(scalars);
    }
    check(cublasDnrm2(blas, rows, y, 1, &scalars->norm));
  };

  if (form == CudaForm::graph) {
    round();
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    round();
    const auto graph = owner.make<cudaGraph_t>(
        [&](auto* made) { return cudaStreamEndCapture(stream, made); }, cudaGraphDestroy);
    const auto replay = owner.make<cudaGraphExec_t>(
        [&](auto* made) { return cudaGraphInstantiate(made, graph); }, cudaGraphExecDestroy);
    round = [=] { check(cudaGraphLaunch(replay, stream)); };
  }
  measure([&] {
    for (std::size_t i = 0; i < rounds; ++i) round();
    check(cudaStreamSynchronize(stream));
  });

  check(cudaMemcpy(result.y.data(), y, rows * sizeof(double), cudaMemcpyDeviceToHost));
  if (!on_host) check(cudaMemcpy(&host, scalars, sizeof host, cudaMemcpyDeviceToHost));
  result.reciprocal = host.reciprocal;
  result.sum = host.sum;
  result.norm = host.norm;
  return result;
}

}  // namespace bench
