#include "primitives/sort.hpp"

#include <algorithm>
#include <bit>

#include "clrt/primitives/gather.hpp"
#include "codegen/kernel_cache.hpp"
#include "columns/rows.hpp"
#include "primitives/radix.hpp"
#include "primitives/scan.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/memory/allocation.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view sorting = "sort";

/// Keys and their values. As an input, no values stand for the rows' numbers; as an output, either
/// may be left out.
struct Records {
  RawView keys;
  RawView values;
};

RadixKeys radix_keys(const SortKeys& keys) {
  const auto bits = static_cast<unsigned>(8 * keys.view.element_size);
  const bool has_sign = is_signed_integer(keys.type) || is_floating(keys.type);
  return {keys.view,
          {has_sign ? std::uint64_t{1} << (bits - 1) : 0,
           keys.order == SortOrder::descending ? UINT64_MAX : 0},
          bits,
          is_floating(keys.type)};
}

RadixKeys radix_keys(const RawView& keys, const KeyRange& range) {
  return {keys, {range.lowest}, static_cast<unsigned>(std::bit_width(range.span | 1U))};
}

struct SortShape {
  std::size_t tile;
  std::size_t group_size;
};

/// scatter_digits keeps a key or a value and two bytes of counters for each element, and 4 KiB
/// more. With PTX a work-item's registers hold 24 elements of 4 bytes, or 16 of 8.
SortShape sort_shape(const Profile& profile, std::size_t element_bytes) {
  const std::size_t fitting = (profile.local_bytes - 4 * kib) /
                              (std::max<std::size_t>(element_bytes, profile.ptx != 0 ? 4 : 8) + 2);
  if (profile.ptx == 0)
    return {std::bit_floor(fitting), profile.group_for(std::bit_floor(fitting))};
  const std::size_t items = element_bytes <= 4 ? 24 : 16;
  const std::size_t group_size =
      std::min<std::size_t>({512, profile.largest_group, std::bit_floor(fitting / items)});
  return {items * group_size, group_size};
}

void radix_sort(Queue& queue, const RadixKeys& keys, const RawView& values, const Records& sorted) {
  const Profile& profile = profile_of(queue.context());
  const std::size_t size = keys.view.size;
  const bool has_values = sorted.values.size != 0;
  const std::size_t value_bytes = has_values ? sorted.values.element_size : 1;
  const auto [tile, group_size] =
      sort_shape(profile, std::max(keys.view.element_size, value_bytes));
  const std::size_t tiles = divide_up(size, tile);
  Module module{"primitives/sort.cl", keys.settings(), group_size};
  module.settings.insert(module.settings.end(), {{"Value", cl_type(unsigned_type(value_bytes))},
                                                 {"HAS_VALUES", has_values},
                                                 {"TILE", tile},
                                                 {"LOOK_AHEAD", profile.compute_units / 3}});
  const Buffer<std::uint32_t> counts{queue, radix_digits * tiles};

  Records from{keys.view, values};
  for (unsigned shift = 0; shift < keys.bits; shift += digit_bits) {
    library_kernel(queue, module, "count_digits")(queue, tiles, from.keys, keys.radix, shift,
                                                  counts);
    Records to = shift + digit_bits >= keys.bits
                     ? sorted
                     : Records{allocate(queue, size, keys.view.element_size),
                               allocate(queue, sorted.values.size, value_bytes)};
    library_kernel(queue, module, "scatter_digits")(queue, tiles, from.keys, from.values,
                                                    keys.radix, shift, prefix_sums(queue, counts),
                                                    to.keys, to.values);
    from = std::move(to);
  }
}

/// As many of the first as `sorted` has room for. If that is not all, there are no `values`.
void sort_first(Queue& queue, RadixKeys keys, RawView values, const Records& sorted) {
  const std::size_t keep = std::max(sorted.keys.size, sorted.values.size);
  if (keep < keys.view.size) {
    const Buffer<RowId> rows = rows_of_first(queue, keys, keep);
    keys.view = gather(queue, keys.view, rows);
    values = raw_of(rows);
  }
  radix_sort(queue, keys, values, sorted);
}

}  // namespace

void sort_with_rows(Queue& queue, const SortKeys& keys, const RawView& sorted,
                    const RawView& rows) {
  check_rows(sorting, keys.view.size);
  if (sorted.size == 0 && rows.size == 0) return;
  mark_as_row_ids(rows);
  with_fallback(queue, [&] { sort_first(queue, radix_keys(keys), {}, {sorted, rows}); });
}

void sort_with_values(Queue& queue, const SortKeys& keys, const RawView& values,
                      const RawView& sorted, const RawView& sorted_values) {
  check_rows(sorting, keys.view.size);
  if (values.size != keys.view.size) {
    throw InvalidArgument(
        sorting, concat("there are ", keys.view.size, " keys and ", values.size, " values"));
  }
  if (values.size == 0) return;
  if (values.element_size <= 8 && std::has_single_bit(values.element_size)) {
    sorted_values.allocation->none_is_all_ones = values.allocation->none_is_all_ones;
    with_fallback(queue, [&] {
      radix_sort(queue, radix_keys(keys), values, {sorted, sorted_values});
    });
  } else {
    const Buffer<RowId> rows{queue, values.size};
    sort_with_rows(queue, keys, sorted, raw_of(rows));
    gather_into(queue, values, rows, sorted_values);
  }
}

SortedKeys sort_keys(Queue& queue, const RawView& keys, const KeyRange& range) {
  SortedKeys sorted{allocate(queue, keys.size, keys.element_size), {queue, keys.size}};
  radix_sort(queue, radix_keys(keys, range), {}, {sorted.keys, raw_of(sorted.rows)});
  return sorted;
}

Buffer<RowId> rows_by_key(Queue& queue, const RawView& keys, const KeyRange& range,
                          std::size_t keep, const View<const RowId>& rows) {
  Buffer<RowId> order{queue, std::min(keep, keys.size)};
  sort_first(queue, radix_keys(keys, range), raw_of(rows), {{}, raw_of(order)});
  return order;
}

}  // namespace clrt::detail
