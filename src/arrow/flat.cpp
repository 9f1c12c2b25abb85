#include "arrow/flat.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "arrow/numbers.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t most_bytes_in_word = 7;

/// Calls `visit(row, array, index)` for each row that is not null, with the place of its value,
/// which may be in a dictionary. Clears the bits of the other rows.
template <class Visit>
void for_each_value(const ArrowChunks& column, Bitmap& validity, const Visit& visit) {
  const auto is_null = [&](const ArrowArray& array, std::size_t index) {
    const void* bits = validity_of(array);
    return column.type.family == ArrowFamily::null || (bits != nullptr && !bit_at(bits, index));
  };
  std::size_t row = 0;
  for (const ArrowChunk& chunk : column.list) {
    if (!column.type.indices && column.type.family != ArrowFamily::null) {
      const ArrowArray array = *chunk.array;  // a copy, which no write of `visit` can change
      const void* bits = validity_of(array);
      for (std::size_t i = chunk.first, end = i + chunk.size; i < end; ++i, ++row) {
        bits == nullptr || bit_at(bits, i) ? visit(row, array, i) : validity.clear(row);
      }
      continue;
    }
    for (std::size_t i = chunk.first; i < chunk.first + chunk.size; ++i, ++row) {
      const ArrowArray* array = chunk.array;
      std::size_t index = i;
      if (column.type.indices && !is_null(*array, index)) {
        const Int128 entry = integer_at(*column.type.indices, array->buffers[1], index);
        array = array->dictionary;
        if (entry < 0 || entry >= array->length) {
          column.refuse(concat("has an index outside its dictionary in row ", row));
        }
        index = array->offset + static_cast<std::size_t>(entry);
      }
      if (is_null(*array, index)) {
        validity.clear(row);
      } else {
        visit(row, *array, index);
      }
    }
  }
}

std::int64_t offset_at(ArrowStorage storage, const ArrowArray& array, std::size_t index) {
  return storage.width == 4 ? element_at<std::int32_t>(array.buffers[1], index)
                            : element_at<std::int64_t>(array.buffers[1], index);
}

inline std::string_view bytes_between(const ArrowChunks& column, const ArrowArray& array,
                                      std::int64_t start, std::int64_t end) {
  if (start < 0 || end < start) column.refuse("has offsets that fall");
  if (end == start) return {};
  if (array.buffers[2] == nullptr) column.refuse("has no data");
  return {static_cast<const char*>(array.buffers[2]) + start,
          static_cast<std::size_t>(end - start)};
}

inline std::string_view bytes_at(const ArrowChunks& column, const ArrowArray& array,
                                 std::size_t index) {
  const ArrowStorage storage = column.type.storage;
  if (storage.layout == ArrowLayout::offsets) {
    return bytes_between(column, array, offset_at(storage, array, index),
                         offset_at(storage, array, index + 1));
  }
  const char* element = static_cast<const char*>(array.buffers[1]) + index * storage.width;
  if (storage.layout == ArrowLayout::views) return viewed_bytes(column, array, element);
  return {element, storage.width};
}

/// The column is strings if it has offsets, and otherwise numbers of `type`.
FlatColumn flat_column(ColumnType type, std::size_t size, HostBytes values, HostBytes offsets,
                       Bitmap& validity) {
  HostBytes bits = validity.release();
  const HostValidity host_validity{bits.data<std::uint8_t>()};
  const HostColumn host = is_string(type)
                              ? HostColumn{type,
                                           size,
                                           offsets.data(),
                                           {values.data<char>(), values.size()},
                                           host_validity}
                              : HostColumn{type, size, values.data(), {}, host_validity};
  return {host, std::move(values), std::move(offsets), std::move(bits)};
}

FlatColumn copy_strings(const ArrowChunks& column) {
  HostBytes bytes;
  HostBytes offsets{(column.size + 1) * sizeof(std::int64_t)};
  Bitmap validity{column.size};
  std::size_t started = 0;
  const auto start_rows_through = [&](std::size_t row) {
    for (; started <= row; ++started) offsets.data<std::uint64_t>()[started] = bytes.size();
  };
  for_each_value(column, validity, [&](std::size_t row, const ArrowArray& array, std::size_t i) {
    start_rows_through(row);
    const std::string_view text = bytes_at(column, array, i);
    if (!text.empty()) std::memcpy(bytes.extend(text.size()), text.data(), text.size());
  });
  start_rows_through(column.size);
  return flat_column(ColumnType::large_string, column.size, std::move(bytes), std::move(offsets),
                     validity);
}

/// The bytes, and in the top byte their number. The loads overlap, so that there is no loop.
std::uint64_t word_of(std::string_view text) {
  const std::size_t size = text.size();
  if (size > most_bytes_in_word) return ~std::uint64_t{0};
  const auto byte = [&](std::size_t i) {
    return std::uint64_t{element_at<std::uint8_t>(text.data(), i)} << 8 * i;
  };
  const auto four_bytes = [&](std::size_t i) {
    return std::uint64_t{element_at<std::uint32_t>(text.data() + i, 0)} << 8 * i;
  };
  if (size >= 4) return size << 56U | four_bytes(0) | four_bytes(size - 4);
  return size == 0 ? 0 : size << 56U | byte(0) | byte(size / 2) | byte(size - 1);
}

HostBytes concatenate_numbers(const ArrowChunks& column, Bitmap& validity) {
  const std::size_t width = column.type.storage.width;
  HostBytes values{column.size * width};
  std::byte* next = values.data();
  for (const ArrowChunk& chunk : column.list) {
    const auto* source = static_cast<const std::byte*>(chunk.array->buffers[1]);
    std::memcpy(next, source + chunk.first * width, chunk.size * width);
    next += chunk.size * width;
  }
  if (column.may_have_nulls()) for_each_value(column, validity, [](const auto&...) {});
  return values;
}

HostBytes convert_numbers(const ArrowChunks& column, const ArrowType& type, Bitmap& validity,
                          std::uint8_t* misfits) {
  const NumberConversion convert{column.type, type};
  const std::size_t width = type.flat.width;
  HostBytes values = HostBytes::zeros(column.size * width);
  for_each_value(column, validity, [&](std::size_t row, const ArrowArray& array, std::size_t i) {
    if (convert(array.buffers[1], i, values.data() + row * width)) return;
    if (column.type.format == type.format) {
      column.refuse(concat("has more digits than its precision in row ", row));
    }
    validity.clear(row);
    if (misfits != nullptr) misfits[row] = 1;
  });
  return values;
}

/// Numbers that are too wide for a column become strings of one length.
HostBytes even_offsets(std::size_t size, std::size_t width) {
  HostBytes offsets{(size + 1) * sizeof(std::int64_t)};
  for (std::size_t row = 0; row <= size; ++row) offsets.data<std::uint64_t>()[row] = row * width;
  return offsets;
}

/// For a column that is stored as `type` wants it.
std::optional<HostColumn> in_place(const ArrowChunks& column, const ArrowType& type) {
  const ArrowStorage storage = column.type.storage;
  if (column.list.size() != 1 || storage.width > 8) return {};
  const auto [array, first, size] = column.list.front();
  if (reinterpret_cast<std::uintptr_t>(array->buffers[1]) % storage.width != 0) return {};

  const void* data = static_cast<const std::byte*>(array->buffers[1]) + first * storage.width;
  const HostValidity validity{static_cast<const std::uint8_t*>(validity_of(*array)), first};
  if (!type.holds_bytes()) return HostColumn{type.column_type(), size, data, {}, validity};
  return HostColumn{storage.width == 4 ? ColumnType::string : ColumnType::large_string, size, data,
                    bytes_between(column, *array, 0, offset_at(storage, *array, first + size)),
                    validity};
}

}  // namespace

/// A view is a size, then either up to 12 bytes or a prefix, a buffer's number and an offset.
/// Those buffers start at the array's third, and its last holds their sizes.
std::string_view viewed_bytes(const ArrowChunks& column, const ArrowArray& array,
                              const char* view) {
  const std::int64_t size = element_at<std::int32_t>(view, 0);
  if (size >= 0 && size <= 12) return {view + 4, static_cast<std::size_t>(size)};
  const std::int64_t buffer = element_at<std::int32_t>(view, 2);
  const std::int64_t start = element_at<std::int32_t>(view, 3);
  if (size < 0 || start < 0 || buffer < 0 || buffer >= array.n_buffers - 3 ||
      start + size > element_at<std::int64_t>(array.buffers[array.n_buffers - 1], buffer)) {
    column.refuse("has a view outside its buffers");
  }
  return {static_cast<const char*>(array.buffers[2 + buffer]) + start,
          static_cast<std::size_t>(size)};
}

bool has_only_short_strings(const ArrowChunks& column) {
  if (!column.type.holds_bytes()) return false;
  std::size_t longest = 0;
  Bitmap validity{column.size};
  for_each_value(column, validity,
                 [&](std::size_t /*row*/, const ArrowArray& array, std::size_t i) {
                   longest = std::max(longest, bytes_at(column, array, i).size());
                 });
  return longest <= most_bytes_in_word;
}

FlatColumn strings_as_words(const ArrowChunks& column) {
  HostBytes words =
      column.may_have_nulls() ? HostBytes::zeros(8 * column.size) : HostBytes{8 * column.size};
  Bitmap validity{column.size};
  auto* const word = words.data<std::uint64_t>();
  for_each_value(column, validity, [&](std::size_t row, const ArrowArray& array, std::size_t i) {
    word[row] = word_of(bytes_at(column, array, i));
  });
  return flat_column(ColumnType::uint64, column.size, std::move(words), {}, validity);
}

FlatColumn flatten(const ArrowChunks& column, const ArrowType& type, std::uint8_t* misfits) {
  const ArrowType& own = column.type;
  const bool as_wanted = !own.indices && type.family != ArrowFamily::null &&
                         (type.holds_bytes() ? own.storage.layout == ArrowLayout::offsets
                                             : own.storage == type.flat && own.unit == type.unit);
  if (as_wanted) {
    if (const auto host = in_place(column, type)) return {*host};
  }
  if (type.holds_bytes()) return copy_strings(column);

  Bitmap validity{column.size};
  HostBytes values = as_wanted ? concatenate_numbers(column, validity)
                               : convert_numbers(column, type, validity, misfits);
  HostBytes offsets =
      is_string(type.column_type()) ? even_offsets(column.size, type.flat.width) : HostBytes{};
  return flat_column(type.column_type(), column.size, std::move(values), std::move(offsets),
                     validity);
}

}  // namespace clrt::detail
