#include "arrow/chunks.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

/// Arrow gives no buffer's size, so this is all that can be checked without reading the values.
void check_structure(const ArrowChunks& column, const ArrowArray& array, ArrowStorage storage) {
  if (array.length < 0 || array.offset < 0) column.refuse("has a negative length or offset");
  const int buffers = storage.layout == ArrowLayout::nothing  ? 0
                      : storage.layout < ArrowLayout::offsets ? 2
                                                              : 3;
  if (array.n_buffers < buffers || (array.n_buffers != 0 && array.buffers == nullptr)) {
    column.refuse("has too few buffers");
  }
  const bool has_data = storage.width != 0 || storage.layout == ArrowLayout::bits;
  if (has_data && array.length != 0 && array.buffers[1] == nullptr) column.refuse("has no data");
}

}  // namespace

void ArrowChunks::add(const ArrowArray& array, std::size_t first, std::size_t count) {
  check_structure(*this, array, type.indices.value_or(type.storage));
  if (first + count > static_cast<std::size_t>(array.length)) refuse("is shorter than its table");
  if (count == 0) return;
  if (type.indices) {
    if (array.dictionary == nullptr) refuse("has no dictionary");
    check_structure(*this, *array.dictionary, type.storage);
  }
  list.push_back({&array, array.offset + first, count});
  size += count;
}

bool ArrowChunks::may_have_nulls() const noexcept {
  return type.family == ArrowFamily::null || std::ranges::any_of(list, [&](ArrowChunk chunk) {
           return validity_of(*chunk.array) != nullptr ||
                  (type.indices && validity_of(*chunk.array->dictionary) != nullptr);
         });
}

std::string ArrowChunks::describe() const {
  return name.empty() ? concat("a column of ", type.name)
                      : concat("column '", name, "' (", type.name, ')');
}

void ArrowChunks::refuse(std::string_view fault) const {
  throw InvalidArgument("ArrowColumn", concat(describe(), ' ', fault));
}

}  // namespace clrt::detail
