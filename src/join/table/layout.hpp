#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "codegen/kernel_cache.hpp"
#include "join/table/tiling.hpp"
#include "primitives/key_range.hpp"

namespace clrt::detail {

/// How a table of distinct keys is laid out. join/table/table.cl describes both layouts.
struct Layout {
  /// `Shape` in join/table/table.cl.
  struct Shape {
    std::uint64_t lowest_key;
    std::uint32_t slice_size;
    std::uint16_t slices;
    std::uint16_t direct;
  };

  /// Whether the table of so many keys is small enough for its build to choose the layout.
  static bool needs_no_range(const Profile& profile, std::size_t keys, std::size_t key_bytes);
  /// The best layout for so many keys. Without their range it is hashed, or undecided.
  static Layout choose(const Profile& profile, std::size_t keys, std::size_t key_bytes,
                       const std::optional<KeyRange>& range);

  bool direct() const noexcept { return shape.direct != 0; }
  bool whole() const noexcept { return shape.slices == 1; }
  std::size_t slice_bytes() const noexcept {
    return std::size_t{shape.slice_size} * (direct() ? 4 : 16);
  }
  std::size_t bytes() const noexcept { return shape.slices * slice_bytes(); }
  /// The same hashed table as one slice, which no choice of keys can overfill.
  Layout fallback() const noexcept;

  /// A file of kernels, compiled for this layout.
  Module module(std::string_view file, std::vector<Module::Macro> macros,
                std::size_t group_size = 0) const;

  Tiling tiling;
  std::size_t key_bytes;
  Shape shape;
  bool local_slices = false;  ///< Whether kernels copy each slice to local memory.
  bool undecided = false;     ///< Whether the build may make this hashed table a direct one.
};

}  // namespace clrt::detail
