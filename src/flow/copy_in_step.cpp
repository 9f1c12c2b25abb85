#include "clrt/flow/copy_in_step.hpp"

#include "clrt/runtime/error.hpp"
#include "codegen/kernel_cache.hpp"
#include "primitives/units.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {

void copy_in_step(Queue& queue, const Step& step, const RawView& source,
                  const RawView& destination) {
  constexpr std::size_t tile = 1024;
  require_same_size("copy", source.size, destination.size);
  if (overlap(source, destination)) {
    throw InvalidArgument("copy", "inside a step, the source and the destination may not overlap");
  }
  const std::size_t unit = unit_bytes(source.element_size);
  const Module module{"flow/copy_in_step.cl", {unit_setting(source.element_size), {"TILE", tile}}};
  with_fallback(queue, [&] {
    library_kernel(queue, module, "copy_in_step")(queue, divide_up(source.bytes() / unit, tile),
                                                  step, as_units(source, unit),
                                                  as_units(destination, unit));
  });
}

}  // namespace clrt::detail
