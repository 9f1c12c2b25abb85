#include "primitives/scan.hpp"

#include <numeric>

#include "clrt/runtime/transfer.hpp"
#include "primitives/chunks.hpp"
#include "runtime/library.hpp"
#include "runtime/profile.hpp"

namespace clrt::detail {

Buffer<std::uint64_t> prefix_sums(Queue& queue, const View<const std::uint32_t>& counts) {
  const Module module{"primitives/scan.cl"};
  const Chunks chunks{counts.size(), profile_of(queue.context()).resident_groups, 2048};
  Buffer<std::uint64_t> sums{queue, counts.size() + 1};
  // The last chunk's sum is not needed, so a short column takes one launch.
  Buffer<std::uint64_t> chunk_sums{queue, chunks.count - 1};
  library_kernel(queue, module, "sum_chunks")(queue, chunks.count - 1, counts, chunks.length,
                                              chunk_sums);
  library_kernel(queue, module, "scan_chunks")(queue, chunks.count, counts, chunks.length,
                                               chunk_sums, sums);
  return sums;
}

std::uint64_t read_sum(Queue& queue, const View<const std::uint32_t>& counts) {
  const Chunks chunks{counts.size(), profile_of(queue.context()).resident_groups, 2048};
  Buffer<std::uint64_t> chunk_sums{queue, chunks.count};
  library_kernel(queue, {"primitives/scan.cl"}, "sum_chunks")(queue, chunks.count, counts,
                                                              chunks.length, chunk_sums);
  const std::vector<std::uint64_t> sums = clrt::download(queue, chunk_sums);
  return std::reduce(sums.begin(), sums.end());
}

std::uint64_t read_total(Queue& queue, const View<const std::uint64_t>& sums) {
  return clrt::download(queue, sums.slice(sums.size() - 1)).front();
}

}  // namespace clrt::detail
