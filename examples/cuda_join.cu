// A CUDA kernel writes keys, libclrt joins them, and a CUDA kernel checks the pairs. No column
// crosses to the host, as the counters show. It needs NVIDIA's driver.
#include <clrt/join/lookup_table.hpp>
#include <clrt/runtime/cuda.hpp>
#include <cstdint>
#include <iostream>
#include <stdexcept>

constexpr unsigned customers = 1 << 20;
constexpr unsigned orders = 1 << 24;
constexpr unsigned block = 256;

__host__ __device__ int id_of_customer(unsigned row) { return 3 * static_cast<int>(row); }

// One order in three names a customer who exists.
__host__ __device__ int customer_of_order(unsigned row) {
  return static_cast<int>(row * 2654435761U % (3 * customers));
}

__global__ void write_keys(int* customer_ids, int* order_customers) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < customers) customer_ids[row] = id_of_customer(row);
  order_customers[row] = customer_of_order(row);
}

struct Verdict {
  unsigned long long right_pairs;
  unsigned long long sum_of_order_rows;
};
__managed__ Verdict verdict;

__global__ void check_pairs(const clrt::RowId* order_rows, const clrt::RowId* customer_rows,
                            const std::uint64_t* count) {
  const unsigned pair = blockIdx.x * blockDim.x + threadIdx.x;
  if (pair >= *count) return;
  const bool is_right = customer_of_order(order_rows[pair]) == id_of_customer(customer_rows[pair]);
  atomicAdd(&verdict.right_pairs, is_right ? 1 : 0);
  atomicAdd(&verdict.sum_of_order_rows, order_rows[pair]);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

int main() try {
  const clrt::Context context;
  clrt::Queue queue{context};
  const auto customer_ids = clrt::cuda_buffer<int>(context, customers);
  const auto order_customers = clrt::cuda_buffer<int>(context, orders);
  const auto pairs = clrt::cuda_buffer<clrt::RowId>(context, 2 * orders);
  const auto count = clrt::cuda_buffer<std::uint64_t>(context, 1);
  const clrt::Buffer<std::uint32_t> overflow{queue, 1};
  const clrt::MatchViews result{pairs.slice(0, orders), pairs.slice(orders), count, overflow};

  // Launch on the device that holds the buffers.
  cudaPointerAttributes place{};
  cudaStream_t stream = nullptr;
  check(cudaPointerGetAttributes(&place, cuda_pointer(count)));
  check(cudaSetDevice(place.device));
  check(cudaStreamCreate(&stream));

  write_keys<<<orders / block, block, 0, stream>>>(cuda_pointer(customer_ids),
                                                   cuda_pointer(order_customers));
  check(cudaGetLastError());
  take_from_cuda(queue, customer_ids, stream);
  take_from_cuda(queue, order_customers, stream);
  take_from_cuda(queue, pairs, stream);
  take_from_cuda(queue, count, stream);

  // To choose a layout, a build reads back a summary of its keys. A probe reads back nothing.
  const clrt::LookupTable table{queue, customer_ids};
  const clrt::Counters built = context.counters();
  table.probe_into(queue, order_customers, result);
  give_to_cuda(queue, pairs);
  give_to_cuda(queue, count);
  const clrt::Counters probed = context.counters() - built;

  check_pairs<<<orders / block, block, 0, stream>>>(
      cuda_pointer(result.probe_rows), cuda_pointer(result.build_rows), cuda_pointer(count));
  check(cudaGetLastError());
  check(cudaStreamSynchronize(stream));
  check(cudaStreamDestroy(stream));

  Verdict expected{};
  for (unsigned row = 0; row < orders; ++row) {
    if (customer_of_order(row) % 3 != 0) continue;
    ++expected.right_pairs;
    expected.sum_of_order_rows += row;
  }
  const std::uint64_t build_bytes = built.upload_bytes + built.download_bytes;
  const std::uint64_t probe_bytes = probed.upload_bytes + probed.download_bytes;
  std::cout << verdict.right_pairs << " right pairs of " << expected.right_pairs << " on "
            << context.device().name << "\nbytes to and from the host: " << build_bytes
            << " to build, " << probe_bytes << " to probe\n";
  const bool is_right = verdict.right_pairs == expected.right_pairs &&
                        verdict.sum_of_order_rows == expected.sum_of_order_rows;
  return is_right && build_bytes < customers * sizeof(int) / 100 && probe_bytes == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
