#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "clrt/join/keys.hpp"
#include "clrt/runtime/buffer.hpp"

namespace clrt {

namespace detail {
class Groups;
}

/// Rows grouped by key, for any number of aggregates. Keys are equal as they are in a join, except
/// that a null equals a null. The groups are numbered from 0, in no promised order, but in the same
/// on every run, and each aggregate has a row for each.
///
/// Only the constructor blocks. Thread-safe.
class GroupBy {
 public:
  /// It does not refer to the keys afterwards.
  GroupBy(Queue& queue, const Keys& keys);

  /// The number of groups.
  std::size_t size() const;

  /// The lowest row of each group. Gathering a key column by these gives the groups' keys.
  Buffer<RowId> first_rows(Queue& queue) const;
  /// The group of each row.
  Buffer<std::uint32_t> dense_ids(Queue& queue) const;

  /// The rows in each group, or those of them in which `values` is not null.
  Buffer<std::uint32_t> count(Queue& queue) const;
  Buffer<std::uint32_t> count(Queue& queue, const Column& values) const;

  /// These skip nulls, and give a null for a group that has nothing else. They throw
  /// InvalidArgument unless `values` has a number for each row.
  ///
  /// Integers are summed as int64 or uint64, which wrap round. Floats keep their type, and are
  /// summed in an order that is the same on every run; float64 throws Unsupported without fp64.
  Column sum(Queue& queue, const Column& values) const;
  /// NaN counts as above every number, and -0.0 as below 0.0.
  Column min(Queue& queue, const Column& values) const;
  Column max(Queue& queue, const Column& values) const;

 private:
  friend detail::Internals;
  std::shared_ptr<const detail::Groups> state_;
};

}  // namespace clrt
