#include "clrt/primitives/fill.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "primitives/elements.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/transfer/device_commands.hpp"

namespace clrt::detail {
namespace {

/// NVIDIA's driver fills twice as fast with a pattern of this size as with a shorter one.
constexpr std::size_t fast_pattern = 8;
/// Below this, a second command costs more than the faster pattern saves.
constexpr std::size_t worth_splitting = 4 * mib;
/// NVIDIA's driver faults on a fill that starts this far into a buffer.
constexpr std::size_t too_far = 2048 * mib;

}  // namespace

void fill(Queue& queue, const RawView& view, const void* value) {
  if (view.size == 0) return;
  const std::size_t size = view.element_size;
  if (size > fast_pattern || !std::has_single_bit(size) ||
      view.byte_offset() + fast_pattern >= too_far)
    return fill_elements(queue, view, value);

  std::array<std::byte, fast_pattern> pattern{};
  for (std::size_t i = 0; i < pattern.size(); i += size) std::memcpy(&pattern[i], value, size);
  const std::span element = std::span{pattern}.first(size);
  if (view.bytes() < worth_splitting) return driver_fill(queue, view, element);

  // The long pattern must be aligned, which may leave a few elements at each end.
  const RawView bytes = as_units(view, 1);
  const std::size_t head = round_up(bytes.offset, fast_pattern) - bytes.offset;
  const std::size_t body = (bytes.size - head) / fast_pattern * fast_pattern;
  if (head != 0) driver_fill(queue, bytes.slice(0, head), element);
  driver_fill(queue, bytes.slice(head, body), pattern);
  fill(queue, view.slice((head + body) / size), value);
}

}  // namespace clrt::detail
