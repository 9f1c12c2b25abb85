// Columns and keys in host memory, in Arrow's layout. Like spans, they do not own the caller's
// arrays. Those from Arrow keep their memory alive.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrt/join/keys.hpp"
#include "clrt/runtime/transfer.hpp"

namespace clrt {

namespace detail {

struct Internals;

/// Text is not an array of numbers.
template <class HostArray, class T = ElementOf<HostArray>>
using NumberOf = std::enable_if_t<std::is_arithmetic_v<T> && !std::is_same_v<T, char>, T>;

/// Tells a vector from a span.
template <class HostArray, class = NumberOf<HostArray>>
using IfOwning = std::enable_if_t<!std::is_trivially_destructible_v<HostArray>>;

}  // namespace detail

/// As `Validity`. There must be a bit for each row.
struct HostValidity {
  const std::uint8_t* bits = nullptr;
  std::size_t offset = 0;
};

/// Numbers or strings, any of which may be null: what `Column` is on the device.
class HostColumn {
 public:
  template <class HostArray, class T = detail::NumberOf<HostArray>>
  HostColumn(const HostArray& values, HostValidity validity = {})
      : HostColumn(detail::number_type<T>(), std::size(values), std::data(values), {}, validity) {}

  /// String i is bytes[offsets[i]] up to bytes[offsets[i + 1]].
  template <class HostArray, class Offset = detail::NumberOf<HostArray>>
  HostColumn(const HostArray& offsets, std::string_view bytes, HostValidity validity = {})
      : HostColumn(detail::string_type<Offset>(), std::size(offsets) - (std::size(offsets) != 0),
                   std::data(offsets), bytes, validity) {}

  /// These three keep a temporary, which would be gone before it is read.
  template <class T, std::size_t Size, class = detail::NumberOf<std::array<T, Size>>>
  HostColumn(std::array<T, Size>&& values, HostValidity validity = {})
      : HostColumn(values, validity) {
    data_ = keep(values).data();
  }
  template <class HostArray, class Text,
            class = detail::NumberOf<std::remove_reference_t<HostArray>>,
            class = std::enable_if_t<std::is_same_v<Text, std::string>>>
  HostColumn(HostArray&& offsets, Text&& bytes, HostValidity validity = {})
      : HostColumn(std::forward<HostArray>(offsets), std::string_view{bytes}, validity) {
    bytes_ = keep(std::forward<Text>(bytes));
  }
  template <class T, std::size_t Size, class = detail::NumberOf<std::array<T, Size>>>
  HostColumn(std::array<T, Size>&& offsets, std::string_view bytes, HostValidity validity = {})
      : HostColumn(offsets, bytes, validity) {
    data_ = keep(offsets).data();
  }

  /// A temporary vector is refused.
  template <class HostArray, class = detail::IfOwning<HostArray>>
  HostColumn(const HostArray&& values, HostValidity validity = {}) = delete;
  template <class HostArray, class = detail::IfOwning<HostArray>>
  HostColumn(const HostArray&& offsets, std::string_view bytes,
             HostValidity validity = {}) = delete;

  /// For code that learns the type at run time. `data` points at `size` numbers or `size + 1`
  /// offsets. Throws InvalidArgument if there are rows and it is null.
  HostColumn(ColumnType type, std::size_t size, const void* data, std::string_view bytes = {},
             HostValidity validity = {});

  ColumnType type() const noexcept { return type_; }
  std::size_t size() const noexcept { return size_; }
  /// `count` rows from `first`. Throws InvalidArgument past the end.
  HostColumn slice(std::size_t first, std::size_t count) const;

  const void* data() const noexcept { return data_; }
  std::string_view bytes() const noexcept { return bytes_; }
  HostValidity validity() const noexcept { return validity_; }

 private:
  friend detail::Internals;

  template <class T>
  const T& keep(T value) {
    auto kept =
        std::make_shared<std::pair<T, std::shared_ptr<const void>>>(std::move(value), state_);
    state_ = kept;
    return kept->first;
  }

  ColumnType type_;
  std::size_t size_;
  const void* data_;
  std::string_view bytes_;
  HostValidity validity_;
  std::shared_ptr<const void> state_;  // whatever of its memory it owns
};

/// One side's key: a host array, a host column, or several of either in braces.
class HostKeys {
 public:
  /// Throws InvalidArgument if there is no column, or if they differ in size or pass `max_rows`.
  HostKeys(std::vector<HostColumn> columns);
  HostKeys(std::initializer_list<HostColumn> columns)
      : HostKeys(std::vector<HostColumn>(columns)) {}
  HostKeys(const HostColumn& column) : HostKeys(std::vector<HostColumn>{column}) {}
  template <class HostArray, class = detail::NumberOf<HostArray>>
  HostKeys(const HostArray& values) : HostKeys(HostColumn{values}) {}
  template <class T, std::size_t Size, class = detail::NumberOf<std::array<T, Size>>>
  HostKeys(std::array<T, Size>&& values) : HostKeys(HostColumn{std::array<T, Size>{values}}) {}
  template <class HostArray, class = detail::IfOwning<HostArray>>
  HostKeys(const HostArray&& values) = delete;

  const std::vector<HostColumn>& columns() const noexcept { return columns_; }
  /// The number of rows.
  std::size_t size() const noexcept { return columns_.empty() ? 0 : columns_.front().size(); }
  /// `count` rows from `first`. Throws InvalidArgument past the end.
  HostKeys slice(std::size_t first, std::size_t count) const;

 private:
  std::vector<HostColumn> columns_;
};

/// As for a host array: a device that shares host memory reads it in place, so it must stay
/// alive and unchanged until the last view of it is destroyed. Any other device gets a copy, of
/// only those bytes that the rows use, and the call blocks.
Column borrow(Queue& queue, const HostColumn& column);
Keys borrow(Queue& queue, const HostKeys& keys);

}  // namespace clrt
