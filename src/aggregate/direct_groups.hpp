#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "aggregate/segments.hpp"
#include "primitives/key_range.hpp"

namespace clrt::detail {

/// Groups whose keys index a table of GroupStates that the cache holds, and which are numbered by
/// ascending key. No row is moved, unless floats are summed: atomics would add them in any order.
class DirectGroups : public Groups {
 public:
  /// Null unless the keys have such a narrow range. Blocks.
  static std::shared_ptr<const Groups> make(Queue& queue, const Keys& keys);
  DirectGroups(Queue& queue, const RawView& codes, KeyRange range);

  std::size_t size() const noexcept override { return taken_slots_.size(); }
  std::size_t rows() const noexcept override { return slot_of_row_.size(); }

  Buffer<RowId> first_rows(Queue& queue) const override;
  Buffer<std::uint32_t> number_rows(Queue& queue) const override;
  Buffer<std::uint32_t> sizes(Queue& queue) const override;
  void reduce(Queue& queue, const ColumnAggregate& aggregate,
              const RawView& results) const override;

 private:
  /// Of the `listed` slots, or of all if none is.
  void reduce_slots(Queue& queue, const ColumnAggregate& aggregate, const View<const RowId>& listed,
                    const RawView& results) const;
  const Segments& segments(Queue& queue) const;

  Buffer<std::uint32_t> slot_of_row_;
  Buffer<std::uint32_t> rows_in_slot_;
  Buffer<RowId> taken_slots_;
  mutable std::mutex mutex_;
  mutable std::optional<Segments> segments_;
};

}  // namespace clrt::detail
