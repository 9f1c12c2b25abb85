#pragma once

#include <array>
#include <cstddef>

namespace clrt {

/// The work-items of a launch, in one to three dimensions. A plain number is a 1-D range.
class Range {
 public:
  using Sizes = std::array<std::size_t, 3>;

  /// Exactly this many work-items, in groups that the runtime chooses.
  Range(std::size_t x) noexcept : dimensions_(1), items_{x, 1, 1} {}
  Range(std::size_t x, std::size_t y) noexcept : dimensions_(2), items_{x, y, 1} {}
  Range(std::size_t x, std::size_t y, std::size_t z) noexcept : dimensions_(3), items_{x, y, z} {}

  /// The same range, rounded up to whole groups of this size. The kernel checks its bounds.
  [[nodiscard]] Range in_groups_of(std::size_t x, std::size_t y = 1, std::size_t z = 1) const;

  unsigned dimensions() const noexcept { return dimensions_; }
  const Sizes& items() const noexcept { return items_; }
  /// All zero unless `in_groups_of` set it.
  const Sizes& group() const noexcept { return group_; }

 private:
  unsigned dimensions_;
  Sizes items_;
  Sizes group_{};
};

}  // namespace clrt
