#include "clrt/runtime/range.hpp"

#include <limits>

#include "clrt/runtime/error.hpp"
#include "runtime/arithmetic.hpp"

namespace clrt {

Range Range::in_groups_of(std::size_t x, std::size_t y, std::size_t z) const {
  constexpr std::string_view operation = "group a range";
  Range grouped = *this;
  grouped.group_ = {x, y, z};
  for (unsigned axis = 0; axis < items_.size(); ++axis) {
    const std::size_t size = grouped.group_[axis];
    if (size == 0) throw InvalidArgument(operation, "a group cannot be empty");
    if (axis >= dimensions_ && size != 1) {
      throw InvalidArgument(operation, "the group has more dimensions than the range");
    }
    if (items_[axis] > std::numeric_limits<std::size_t>::max() - size) {
      throw InvalidArgument(operation, "the range is too large; was its size negative?");
    }
    grouped.items_[axis] = detail::round_up(items_[axis], size);
  }
  return grouped;
}

}  // namespace clrt
