#include "primitives/sequence.hpp"

#include "codegen/kernel_cache.hpp"
#include "columns/rows.hpp"

namespace clrt::detail {

Buffer<std::uint32_t> sequence(Queue& queue, std::size_t size) {
  Buffer<std::uint32_t> numbers{queue, size};
  library_kernel(queue, {"primitives/sequence.cl"}, "write_sequence")(queue, groups_for_rows(size),
                                                                      numbers, size);
  return numbers;
}

}  // namespace clrt::detail
