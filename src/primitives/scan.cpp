#include "primitives/scan.hpp"

#include <numeric>

#include "clrt/runtime/transfer.hpp"
#include "codegen/kernel_cache.hpp"
#include "primitives/chunks.hpp"

namespace clrt::detail {
namespace {

LibraryKernel scan_kernel(const Queue& queue, std::string_view name) {
  return library_kernel(queue, {"primitives/scan.cl"}, name);
}

/// The sum of each of the first `count` chunks.
Buffer<std::uint64_t> sum_chunks(Queue& queue, const View<const std::uint32_t>& counts,
                                 const Chunks& chunks, std::size_t count) {
  Buffer<std::uint64_t> sums{queue, count};
  scan_kernel(queue, "sum_chunks")(queue, count, counts, chunks.length, sums);
  return sums;
}

}  // namespace

Buffer<std::uint64_t> prefix_sums(Queue& queue, const View<const std::uint32_t>& counts) {
  const Chunks chunks{queue, counts.size()};
  Buffer<std::uint64_t> sums{queue, counts.size() + 1};
  // The last chunk's sum is not needed, so a short column takes one launch.
  const auto chunk_sums = sum_chunks(queue, counts, chunks, chunks.count - 1);
  scan_kernel(queue, "scan_chunks")(queue, chunks.count, counts, chunks.length, chunk_sums, sums);
  return sums;
}

std::uint64_t read_sum(Queue& queue, const View<const std::uint32_t>& counts) {
  const Chunks chunks{queue, counts.size()};
  const auto sums = clrt::download(queue, sum_chunks(queue, counts, chunks, chunks.count));
  return std::reduce(sums.begin(), sums.end());
}

std::uint64_t read_total(Queue& queue, const View<const std::uint64_t>& sums) {
  return clrt::download(queue, sums.slice(sums.size() - 1)).front();
}

}  // namespace clrt::detail
