#include "clrt/primitives/gather.hpp"

#include <algorithm>
#include <cstdint>

#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/error.hpp"
#include "codegen/kernel_cache.hpp"
#include "columns/rows.hpp"
#include "primitives/scan.hpp"
#include "primitives/units.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/views.hpp"

namespace clrt {
namespace detail {
namespace {

constexpr std::size_t gather_tile = 2048;

/// The first row that is not in a source of this size.
std::size_t row_limit(std::size_t size) { return std::min<std::size_t>(size, no_row); }

Module gather_module(std::size_t element_size) {
  return {"primitives/gather.cl",
          {unit_setting(element_size),
           {"WIDTH", element_size / unit_bytes(element_size)},
           {"TILE", gather_tile}}};
}

Validity gather_validity(Queue& queue, const Column& source, const View<const RowId>& rows) {
  Buffer<std::uint8_t> bits{queue, divide_up(rows.size(), 8)};
  library_kernel(queue, gather_module(raw_of(source).element_size), "gather_validity")(
      queue, divide_up(rows.size(), gather_tile), source.validity().bits, source.validity().offset,
      row_limit(source.size()), rows, bits);
  return {bits};
}

Column gather_strings(Queue& queue, const Column& source, const View<const RowId>& rows) {
  const Module module{"primitives/gather_strings.cl",
                      {{"Offset", cl_type(source.type())}, {"TILE", gather_tile}}};
  const std::size_t offset_size = raw_of(source).element_size;
  if (rows.empty()) {
    const RawView offsets = allocate(queue, 1, offset_size);
    const std::uint64_t zero = 0;
    fill(queue, offsets, &zero);
    return {source.type(), offsets, {}, {}};
  }

  const std::size_t parts = source.bytes().size() / UINT32_MAX + 1;
  const RawView origins = allocate(queue, rows.size(), offset_size);
  Buffer<std::uint32_t> lengths{queue, rows.size() * parts};
  library_kernel(queue, module, "measure_strings")(
      queue, divide_up(rows.size(), gather_tile), raw_of(source), row_limit(source.size()),
      source.bytes(), source.validity().bits, source.validity().offset, rows, parts, origins,
      lengths);

  const auto sums = prefix_sums(queue, lengths);
  const std::uint64_t size = read_total(queue, sums);
  if (source.type() == ColumnType::string && size > INT32_MAX) {
    throw InvalidArgument("gather strings",
                          concat("they come to ", describe_bytes(size),
                                 ", which 32-bit offsets cannot reach; gather fewer rows at a "
                                 "time, or give the column 64-bit offsets"));
  }

  const RawView offsets = allocate(queue, rows.size() + 1, offset_size);
  library_kernel(queue, module, "write_offsets")(queue, divide_up(offsets.size, gather_tile), sums,
                                                 parts, offsets.size, offsets);
  const RawView words = allocate(queue, divide_up(size, 8), 8);
  library_kernel(queue, module, "copy_strings")(queue, divide_up(words.size, gather_tile),
                                                raw_of(source.bytes()), origins, offsets,
                                                rows.size(), words);
  return {source.type(), offsets, View<const char>{as_units(words, 1).slice(0, size)},
          gather_validity(queue, source, rows)};
}

}  // namespace

void gather_into(Queue& queue, const RawView& source, const View<const RowId>& rows,
                 const RawView& result) {
  if (rows.empty()) return;
  const std::size_t unit = unit_bytes(source.element_size);
  const bool of_row_ids = source.allocation && source.allocation->none_is_all_ones;
  if (of_row_ids) mark_as_row_ids(result);
  with_fallback(queue, [&] {
    library_kernel(queue, gather_module(source.element_size), "gather_elements")(
        queue, divide_up(result.bytes() / unit, gather_tile), as_units(source, unit),
        row_limit(source.size), rows, of_row_ids ? -1 : 0, as_units(result, unit));
  });
}

RawView gather(Queue& queue, const RawView& source, const View<const RowId>& rows) {
  RawView result = allocate(queue, rows.size(), source.element_size);
  gather_into(queue, source, rows, result);
  return result;
}

}  // namespace detail

Column gather(Queue& queue, const Column& source, const View<const RowId>& rows) {
  return detail::with_fallback(queue, [&]() -> Column {
    if (detail::is_string(source.type())) return detail::gather_strings(queue, source, rows);
    return {source.type(),
            detail::gather(queue, detail::raw_of(source), rows),
            {},
            detail::gather_validity(queue, source, rows)};
  });
}

}  // namespace clrt
