// The rows of an imported column.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "arrow/type.hpp"

namespace clrt::detail {

/// Some rows of an array. `first` counts from the start of its buffers.
struct ArrowChunk {
  const ArrowArray* array;
  std::size_t first;
  std::size_t size;
};

/// Null if no row is null.
inline const void* validity_of(const ArrowArray& array) noexcept {
  return array.null_count == 0 || array.n_buffers == 0 ? nullptr : array.buffers[0];
}

struct ArrowChunks {
  std::string name;
  ArrowType type;
  std::vector<ArrowChunk> list;  ///< None is empty.
  std::size_t size = 0;

  /// Adds `count` rows from row `first` of an array, once it has checked that array's structure.
  void add(const ArrowArray& array, std::size_t first, std::size_t count);
  bool may_have_nulls() const noexcept;

  /// "column 'id' (int32)"
  std::string describe() const;
  /// Throws InvalidArgument, which says that the column `fault`.
  [[noreturn]] void refuse(std::string_view fault) const;
};

}  // namespace clrt::detail
