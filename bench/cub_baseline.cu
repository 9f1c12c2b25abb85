#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>

#include "cuda_baseline.hpp"
#include "cuda_owner.hpp"

namespace bench {

std::vector<std::uint32_t> run_on_cub(const std::vector<std::uint32_t>& input, CubWork work,
                                      const CudaMeasure& measure) {
  Owner owner;
  const int size = static_cast<int>(input.size());
  std::vector<std::uint32_t> result(work == CubWork::sum ? 1 : input.size());
  std::iota(result.begin(), result.end(), 0);
  const std::uint32_t* in = owner.upload(input);
  std::uint32_t* out = owner.upload(result);
  const std::uint32_t* rows = work == CubWork::sort_pairs ? owner.upload(result) : nullptr;
  std::uint32_t* keys = work == CubWork::sort_pairs ? owner.upload(result) : nullptr;

  // Without a workspace, each call only gives the size of one.
  std::size_t bytes = 0;
  const auto call = [&](void* workspace) {
    switch (work) {
      case CubWork::sort_keys:
        return cub::DeviceRadixSort::SortKeys(workspace, bytes, in, out, size);
      case CubWork::sort_pairs:
        return cub::DeviceRadixSort::SortPairs(workspace, bytes, in, keys, rows, out, size);
      case CubWork::inclusive_sum:
        return cub::DeviceScan::InclusiveSum(workspace, bytes, in, out, size);
      default:
        return cub::DeviceReduce::Sum(workspace, bytes, in, out, size);
    }
  };
  check(call(nullptr));
  char* workspace = owner.upload(std::vector<char>(bytes + 1));
  measure([&] {
    check(call(workspace));
    check(cudaDeviceSynchronize());
  });
  check(cudaMemcpy(result.data(), out, result.size() * sizeof *out, cudaMemcpyDeviceToHost));
  return result;
}

}  // namespace bench
