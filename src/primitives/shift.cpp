#include "clrt/primitives/shift.hpp"

#include <algorithm>

#include "clrt/primitives/copy.hpp"
#include "clrt/primitives/fill.hpp"
#include "primitives/elements.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

std::size_t magnitude(std::int64_t distance) {
  const auto bits = static_cast<std::size_t>(distance);
  return distance < 0 ? -bits : bits;
}

}  // namespace

void shift(Queue& queue, const RawView& source, const RawView& destination, std::int64_t distance,
           const void* gap) {
  require_same_size("shift", source.size, destination.size);
  const std::size_t dropped = std::min(magnitude(distance), source.size);
  const std::size_t kept = source.size - dropped;
  if (distance < 0) {
    copy(queue, source.slice(dropped), destination.slice(0, kept));
    fill(queue, destination.slice(kept), gap);
  } else {
    copy(queue, source.slice(0, kept), destination.slice(dropped));
    fill(queue, destination.slice(0, dropped), gap);
  }
}

void rotate(Queue& queue, const RawView& source, const RawView& destination,
            std::int64_t distance) {
  require_same_size("rotate", source.size, destination.size);
  const std::size_t size = source.size;
  if (size == 0) return;
  const std::size_t turn = magnitude(distance) % size;
  const std::size_t wrapped = distance < 0 ? (size - turn) % size : turn;  // from back to front

  if (!overlap(source, destination)) {
    copy(queue, source.slice(size - wrapped), destination.slice(0, wrapped));
    copy(queue, source.slice(0, size - wrapped), destination.slice(wrapped));
    return;
  }
  // Three reversals rotate in place, in two passes over the data and with no scratch memory.
  copy(queue, source, destination);
  if (wrapped == 0) return;
  reverse_elements(queue, destination);
  reverse_elements(queue, destination.slice(0, wrapped));
  reverse_elements(queue, destination.slice(wrapped));
}

}  // namespace clrt::detail
