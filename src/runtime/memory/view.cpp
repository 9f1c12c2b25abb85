#include "clrt/runtime/view.hpp"

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {

RawView RawView::slice(std::size_t first, std::size_t count) const {
  if (first > size || count > size - first) {
    throw InvalidArgument("slice", concat(count, " elements from element ", first,
                                          " do not fit a view of ", size, " elements"));
  }
  return {allocation, offset + first, count, element_size};
}

RawView RawView::slice(std::size_t first) const {
  return slice(first, first < size ? size - first : 0);
}

cl_mem RawView::native() const noexcept {
  return allocation ? allocation->block().memory.get() : nullptr;
}

cl_mem RawView::share() const {
  if (allocation) allocation->share();
  return native();
}

void require_same_size(std::string_view operation, std::size_t source, std::size_t destination) {
  if (source != destination) {
    throw InvalidArgument(operation, concat("the source has ", source,
                                            " elements and the destination has ", destination));
  }
}

}  // namespace clrt::detail
