#include "primitives/sequence.hpp"

#include "primitives/chunks.hpp"
#include "runtime/library.hpp"
#include "runtime/profile.hpp"

namespace clrt::detail {

Buffer<std::uint32_t> sequence(Queue& queue, std::size_t size) {
  const Chunks chunks{size, profile_of(queue.context()).resident_groups, 2048};
  Buffer<std::uint32_t> numbers{queue, size};
  library_kernel(queue, {"primitives/sequence.cl"}, "write_sequence")(queue, chunks.count, numbers,
                                                                      size, chunks.length);
  return numbers;
}

}  // namespace clrt::detail
