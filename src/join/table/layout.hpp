#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "codegen/kernel_cache.hpp"
#include "join/table/policy.hpp"
#include "join/table/tiling.hpp"
#include "primitives/key_range.hpp"

namespace clrt::detail {

/// How a table of distinct keys is laid out. join/table/shape.cl describes the layouts.
struct Layout {
  /// `Shape` in join/table/shape.cl.
  struct Shape {
    std::uint64_t origin;
    std::uint32_t slice_size;
    std::uint16_t slices;
    std::uint16_t direct;
  };

  /// Whether the table of so many keys is small enough for its build to choose the layout.
  static bool needs_no_range(const Context& context, std::size_t keys, std::size_t key_bytes);
  /// The best layout for so many keys. Without their range it is hashed, or undecided. Only a
  /// table that serves an `only_probe`, of so many keys, can be chained.
  static Layout choose(const Context& context, std::size_t keys, std::size_t key_bytes,
                       const std::optional<KeyRange>& range, std::size_t only_probe = 0);

  bool direct() const noexcept { return shape.direct != 0; }
  bool whole() const noexcept { return shape.slices == 1; }
  std::size_t slice_bytes() const noexcept;
  std::size_t bytes() const noexcept { return shape.slices * slice_bytes(); }
  /// Whether so many keys visit the table faster slice by slice.
  bool partitions(const Context& context, std::size_t keys) const;
  /// A hashed table of one slice, which no choice of keys can overfill.
  Layout fallback() const noexcept;

  /// A file of kernels, with the settings of join/table/table.cl.
  Module module(std::string_view file, std::vector<Module::Setting> settings,
                std::size_t group_size = 0) const;

  Tiling tiling;
  std::size_t key_bytes;
  Shape shape;
  bool local_slices = false;  ///< Whether kernels copy each slice to local memory.
  bool undecided = false;     ///< Whether the build may make this hashed table a direct one.
  std::size_t chained = 0;    ///< The room for keys in each bucket; 0 unless chained.
};

}  // namespace clrt::detail
