#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "join/tiling.hpp"
#include "primitives/key_range.hpp"
#include "runtime/library.hpp"

namespace clrt::detail {

/// How a table of distinct keys is laid out. join/table.cl describes both layouts.
struct Layout {
  /// `Shape` in join/table.cl.
  struct Shape {
    std::uint64_t lowest_key;
    std::uint32_t slices;
    std::uint32_t slice_size;
  };

  /// The best layout for so many keys in this range.
  static Layout choose(const Profile& profile, std::size_t keys, std::size_t key_bytes,
                       const KeyRange& range);

  /// A bound on the span of keys that get a direct table.
  static std::size_t widest_direct_span(std::size_t keys, std::size_t key_bytes) noexcept {
    return 2 * keys * key_bytes;
  }

  std::size_t slice_bytes() const noexcept {
    return std::size_t{shape.slice_size} * (direct ? 4 : 16);
  }
  std::size_t bytes() const noexcept { return shape.slices * slice_bytes(); }
  /// The same table as one slice, which no choice of keys can overfill.
  Layout unsliced() const noexcept;

  /// A file of kernels, compiled for this layout.
  Module module(std::string_view file, std::vector<Module::Macro> macros,
                std::size_t group_size = 0) const;

  Tiling tiling;
  std::size_t key_bytes;
  bool direct;
  bool local_slices;  ///< Whether kernels copy each slice to local memory.
  Shape shape;
};

}  // namespace clrt::detail
