#include "clrt/primitives/copy.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "runtime/context/profile.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/transfer/device_commands.hpp"

namespace clrt::detail {
namespace {

/// As much scratch memory as the budget has room for, up to `bytes`.
RawView allocate_scratch(Queue& queue, std::size_t bytes) {
  constexpr std::size_t smallest = 4096;
  for (;; bytes /= 2) {
    try {
      return allocate(queue, bytes, 1);
    } catch (const OutOfMemory&) {
      if (bytes <= smallest) throw;
    }
  }
}

/// `memmove` between views of bytes. Chunks go in the order that reads each byte before it is
/// overwritten, through scratch memory unless the views are a chunk apart.
void move_overlapping(Queue& queue, const RawView& source, const RawView& destination) {
  const bool towards_front = destination.offset < source.offset;
  const std::size_t distance =
      towards_front ? source.offset - destination.offset : destination.offset - source.offset;
  if (distance == 0) return;

  const std::size_t most = profile_of(queue.context()).scratch_bytes;
  const bool direct = distance >= most;
  const RawView scratch = direct ? RawView{} : allocate_scratch(queue, std::min(most, source.size));
  const std::size_t chunk = direct ? distance : scratch.size;
  for (std::size_t done = 0; done < source.size; done += chunk) {
    const std::size_t length = std::min(chunk, source.size - done);
    const std::size_t first = towards_front ? done : source.size - done - length;
    if (!direct) driver_copy(queue, source.slice(first, length), scratch.slice(0, length));
    driver_copy(queue, direct ? source.slice(first, length) : scratch.slice(0, length),
                destination.slice(first, length));
  }
}

}  // namespace

void copy(Queue& queue, const RawView& source, const RawView& destination) {
  require_same_size("copy", source.size, destination.size);
  if (overlap(source, destination)) {
    move_overlapping(queue, as_units(source, 1), as_units(destination, 1));
  } else if (source.size != 0) {
    driver_copy(queue, source, destination);
  }
}

}  // namespace clrt::detail
