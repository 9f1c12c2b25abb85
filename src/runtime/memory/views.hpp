// Questions about pairs of views.
#pragma once

#include <cstddef>
#include <string_view>

#include "clrt/runtime/view.hpp"

namespace clrt::detail {

void require_same_size(std::string_view operation, std::size_t source, std::size_t destination);

inline bool overlap(const RawView& one, const RawView& other) noexcept {
  return one.allocation == other.allocation && one.size != 0 && other.size != 0 &&
         one.byte_offset() < other.byte_offset() + other.bytes() &&
         other.byte_offset() < one.byte_offset() + one.bytes();
}

inline bool same_elements(const RawView& one, const RawView& other) noexcept {
  return one.allocation == other.allocation && one.offset == other.offset &&
         one.size == other.size && one.element_size == other.element_size;
}

/// The same bytes as elements of another size, which must divide the view's offset and length.
inline RawView as_units(const RawView& view, std::size_t unit) noexcept {
  return {view.allocation, view.byte_offset() / unit, view.bytes() / unit, unit};
}

}  // namespace clrt::detail
