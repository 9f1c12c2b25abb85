// Stable sorts by keys that are integers or floats, of which there are at most `max_rows`. NaN is
// above every number, and -0.0 equals 0.0. None of these blocks, or changes its input.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "clrt/columns/column.hpp"
#include "clrt/runtime/buffer.hpp"

namespace clrt {

enum class SortOrder : std::uint8_t { ascending, descending };

template <class Key, class Value>
struct SortedPairs {
  Buffer<Key> keys;
  Buffer<Value> values;
};

namespace detail {

struct SortKeys {
  RawView view;
  ColumnType type;
  SortOrder order;
};

template <class Key>
SortKeys sort_keys_of(const View<const Key>& keys, SortOrder order) {
  return {raw_of(keys), number_type<Key>(), order};
}

/// The outputs are whole buffers. One that is empty is not wanted, and if they have fewer elements
/// than there are keys, they get the first.
void sort_with_rows(Queue& queue, const SortKeys& keys, const RawView& sorted, const RawView& rows);
/// The outputs are whole buffers, of the sizes of their inputs.
void sort_with_values(Queue& queue, const SortKeys& keys, const RawView& values,
                      const RawView& sorted, const RawView& sorted_values);

}  // namespace detail

template <class Key>
Buffer<Key> sort(Queue& queue, const View<const Key>& keys,
                 SortOrder order = SortOrder::ascending) {
  Buffer<Key> sorted{queue, keys.size()};
  detail::sort_with_rows(queue, detail::sort_keys_of(keys, order), detail::raw_of(sorted), {});
  return sorted;
}

/// Each key takes its value, of any type, with it. Throws InvalidArgument unless each has one.
template <class Key, class Value>
SortedPairs<Key, Value> sort(Queue& queue, const View<const Key>& keys,
                             const View<const Value>& values,
                             SortOrder order = SortOrder::ascending) {
  SortedPairs<Key, Value> sorted{{queue, keys.size()}, {queue, values.size()}};
  detail::sort_with_values(queue, detail::sort_keys_of(keys, order), detail::raw_of(values),
                           detail::raw_of(sorted.keys), detail::raw_of(sorted.values));
  return sorted;
}

/// The rows in the order of their keys, by which to `gather` any number of columns.
template <class Key>
Buffer<RowId> sorted_rows(Queue& queue, const View<const Key>& keys,
                          SortOrder order = SortOrder::ascending) {
  Buffer<RowId> rows{queue, keys.size()};
  detail::sort_with_rows(queue, detail::sort_keys_of(keys, order), {}, detail::raw_of(rows));
  return rows;
}

/// The first `k` keys that a sort would give, or all if there are fewer, with their rows.
template <class Key>
SortedPairs<Key, RowId> top_k(Queue& queue, const View<const Key>& keys, std::size_t k,
                              SortOrder order = SortOrder::descending) {
  const std::size_t size = std::min(k, keys.size());
  SortedPairs<Key, RowId> top{{queue, size}, {queue, size}};
  detail::sort_with_rows(queue, detail::sort_keys_of(keys, order), detail::raw_of(top.keys),
                         detail::raw_of(top.values));
  return top;
}

}  // namespace clrt
