#include "clrt/runtime/range.hpp"

#include <limits>

#include "clrt/runtime/error.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt {

Range Range::in_groups_of(std::size_t x, std::size_t y, std::size_t z) const {
  constexpr std::string_view operation = "group a range";
  Range grouped = *this;
  grouped.raw_.group = {x, y, z};
  for (unsigned axis = 0; axis < raw_.items.size(); ++axis) {
    const std::size_t size = grouped.raw_.group[axis];
    if (size == 0) throw InvalidArgument(operation, "a group cannot be empty");
    if (axis >= raw_.dimensions && size != 1) {
      throw InvalidArgument(operation, "the group has more dimensions than the range");
    }
    if (raw_.items[axis] > std::numeric_limits<std::size_t>::max() - size) {
      throw InvalidArgument(operation, "the range is too large; was its size negative?");
    }
    grouped.raw_.items[axis] = detail::round_up(raw_.items[axis], size);
  }
  return grouped;
}

}  // namespace clrt
