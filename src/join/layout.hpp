#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "primitives/key_range.hpp"
#include "runtime/library.hpp"
#include "runtime/profile.hpp"

namespace clrt::detail {

/// How a table of distinct keys is laid out. join/table.cl describes both layouts.
struct Layout {
  /// `Shape` in join/table.cl.
  struct Shape {
    std::uint64_t lowest_key;
    std::uint32_t size;
    std::uint32_t spacing;
  };

  Layout(const Profile& profile, std::size_t keys, std::size_t key_width, const KeyRange& range);

  std::size_t words() const noexcept { return std::size_t{shape.size} * (direct ? 1 : 4); }
  std::size_t bytes() const noexcept { return words() * sizeof(std::uint32_t); }

  /// A file of kernels, compiled for this layout.
  Module module(std::string_view file, std::vector<Module::Macro> macros,
                std::size_t group_size = 0) const;

  std::size_t key_bytes;
  bool direct;
  Shape shape;
};

}  // namespace clrt::detail
