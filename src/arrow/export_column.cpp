#include <algorithm>
#include <cstring>

#include "arrow/column_state.hpp"
#include "arrow/export.hpp"
#include "arrow/numbers.hpp"
#include "clrt/arrow/arrow_column.hpp"
#include "clrt/runtime/error.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace detail {
namespace {

HostBytes downloaded_bytes(Queue& queue, const RawView& source) {
  HostBytes bytes;
  bytes.append(queue, source);
  return bytes;
}

/// The column as it is, with its validity moved to bit 0.
ArrowExport download_column(Queue& queue, const Column& column) {
  ArrowExport result{arrow_type_of(column.type()).format, {}, column.size()};
  Bitmap validity{result.size};
  if (const auto& [view, offset] = column.validity(); !view.empty()) {
    const HostBytes bits = downloaded_bytes(queue, raw_of(view));
    for (std::size_t row = 0; row < result.size; ++row) {
      if (!bit_at(bits.data(), offset + row)) validity.clear(row);
    }
  }
  result.nulls = validity.cleared();
  result.buffers.push_back(validity.release());
  // Even an empty column of strings has one offset.
  result.buffers.push_back(result.size == 0 ? HostBytes::zeros(sizeof(std::int64_t))
                                            : downloaded_bytes(queue, raw_of(column)));
  if (is_string(column.type())) {
    result.buffers.push_back(downloaded_bytes(queue, raw_of(column.bytes())));
  }
  return result;
}

HostBytes packed_booleans(const ArrowExport& data) {
  Bitmap bits{data.size};
  for (std::size_t row = 0; row < data.size; ++row) {
    if (data.buffers[1].data<std::uint8_t>()[row] == 0) bits.clear(row);
  }
  return bits.release_filled();
}

HostBytes widened_decimals(const ArrowExport& data) {
  HostBytes values{data.size * sizeof(Int128)};
  std::copy_n(data.buffers[1].data<std::int64_t>(), data.size, values.data<Int128>());
  return values;
}

HostBytes strings_of_one_width(const ArrowExport& data, const ArrowChunks& origin) {
  const std::size_t width = origin.type.storage.width;
  const auto* offsets = data.buffers[1].data<std::uint64_t>();
  const HostBytes& bytes = data.buffers[2];
  HostBytes values = HostBytes::zeros(data.size * width);
  for (std::size_t row = 0; row < data.size; ++row) {
    if (data.nulls != 0 && !bit_at(data.buffers[0].data(), row)) continue;
    const std::uint64_t start = offsets[row];
    const std::uint64_t end = offsets[row + 1];
    if (end < start || end > bytes.size() || end - start != width) {
      throw InvalidArgument("export_column", concat("row ", row, " does not have the ", width,
                                                    " bytes of ", origin.describe()));
    }
    std::memcpy(values.data() + row * width, bytes.data() + start, width);
  }
  return values;
}

/// Undoes what `flatten` did.
void restore_type(ArrowExport& data, const ArrowChunks& origin) {
  const ArrowType& type = origin.type;
  data.name = origin.name;
  if (type.storage.layout >= ArrowLayout::offsets) {
    if (!type.holds_text()) data.format = data.format == "u" ? "z" : "Z";
    return;
  }
  data.format = type.format;
  if (type.family == ArrowFamily::null) {
    data.buffers.clear();
    data.nulls = data.size;
  } else if (type.family == ArrowFamily::boolean) {
    data.buffers[1] = packed_booleans(data);
  } else if (is_string(type.column_type())) {
    data.buffers[1] = strings_of_one_width(data, origin);
    data.buffers.pop_back();
  } else if (type.flat != type.storage) {
    data.buffers[1] = widened_decimals(data);
  }
}

}  // namespace
}  // namespace detail

void export_column(Queue& queue, const Column& column, ArrowSchema* schema, ArrowArray* array) {
  detail::check_destination("export_column", schema, array);
  detail::hand_over(detail::download_column(queue, column), schema, array);
}

void export_column(Queue& queue, const Column& column, const ArrowColumn& origin,
                   ArrowSchema* schema, ArrowArray* array) {
  using namespace detail;
  check_destination("export_column", schema, array);
  const ArrowChunks& chunks = state_of(origin).chunks;
  if (column.type() != origin.host().type()) {
    throw InvalidArgument("export_column", concat("a column of ", to_string(column.type()),
                                                  " does not come from ", chunks.describe()));
  }
  ArrowExport data = download_column(queue, column);
  restore_type(data, chunks);
  hand_over(std::move(data), schema, array);
}

}  // namespace clrt
