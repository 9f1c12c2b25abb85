#include "primitives/elements.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "codegen/kernel_cache.hpp"
#include "primitives/units.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t tile = 1024;

/// As much of an element as one launch carries among its arguments.
struct alignas(8) Pattern {
  std::array<std::byte, 256> bytes;
};

LibraryKernel kernel_for(const Queue& queue, const RawView& view, std::string_view name) {
  return library_kernel(
      queue,
      {"primitives/elements.cl",
       {unit_setting(view.element_size), {"PATTERN_BYTES", sizeof(Pattern)}, {"TILE", tile}}},
      name);
}

}  // namespace

void fill_elements(Queue& queue, const RawView& view, const void* value) {
  with_fallback(queue, [&] {
    const std::size_t unit = unit_bytes(view.element_size);
    for (std::size_t first = 0; first < view.element_size; first += sizeof(Pattern)) {
      const std::size_t bytes = std::min(sizeof(Pattern), view.element_size - first);
      Pattern pattern{};
      std::memcpy(&pattern, static_cast<const std::byte*>(value) + first, bytes);
      kernel_for(queue, view, "fill_elements")(queue, divide_up(view.size * bytes / unit, tile),
                                               as_units(view, unit).slice(first / unit), view.size,
                                               view.element_size / unit, bytes / unit, pattern);
    }
  });
}

void reverse_elements(Queue& queue, const RawView& view) {
  with_fallback(queue, [&] {
    const std::size_t unit = unit_bytes(view.element_size);
    const std::size_t width = view.element_size / unit;
    kernel_for(queue, view, "reverse_elements")(queue, divide_up(view.size / 2 * width, tile),
                                                as_units(view, unit), view.size, width);
  });
}

}  // namespace clrt::detail
