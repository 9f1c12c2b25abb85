#include "aggregate/direct_groups.hpp"

#include <algorithm>

#include "aggregate/group_states.hpp"
#include "clrt/primitives/fill.hpp"
#include "clrt/primitives/gather.hpp"
#include "clrt/primitives/scan.hpp"
#include "clrt/primitives/select.hpp"
#include "columns/rows.hpp"
#include "join/keys/key_codec.hpp"
#include "primitives/chunks.hpp"
#include "primitives/sort.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {

std::shared_ptr<const Groups> DirectGroups::make(Queue& queue, const Keys& keys) {
  if (keys.columns().empty() || keys.size() == 0) return nullptr;
  const KeyCodec codec{keys, true};
  if (codec.fingerprints()) return nullptr;
  const RawView codes = codec.encode(queue, keys);
  const std::size_t most_slots =
      std::min(profile_of(queue.context()).cache_bytes / 2 / sizeof(std::uint64_t),
               std::max<std::size_t>(2 * keys.size(), 65'536));
  if (sample_range(queue, codes, codec.signed_codes()).span >= most_slots) return nullptr;
  const KeyRange range = find_range(queue, codes, codec.signed_codes());
  return range.span < most_slots ? std::make_shared<DirectGroups>(queue, codes, range) : nullptr;
}

DirectGroups::DirectGroups(Queue& queue, const RawView& codes, KeyRange range)
    : slot_of_row_(queue, codes.size), rows_in_slot_(queue, range.span + 1) {
  // A slot fits the low half of a code.
  group_by_kernel(queue, "find_slots")(
      queue, groups_sharing(queue, rows()), View<const std::uint32_t>{as_units(codes, 4)},
      codes.element_size / 4, static_cast<std::uint32_t>(range.lowest), rows(), slot_of_row_);
  reduce_slots(queue, {ColumnAggregate::count, slot_of_row_}, {}, raw_of(rows_in_slot_));
  taken_slots_ = select(queue, "rows != 0", {{"rows", rows_in_slot_}});
}

Buffer<RowId> DirectGroups::first_rows(Queue& queue) const {
  Buffer<RowId> first{queue, size()};
  reduce(queue, {ColumnAggregate::first_row, slot_of_row_}, raw_of(first));
  mark_as_row_ids(raw_of(first));
  return first;
}

Buffer<std::uint32_t> DirectGroups::number_rows(Queue& queue) const {
  const Buffer<std::uint32_t> group_of_slot{queue, rows_in_slot_.size()};
  group_by_kernel(queue, "number_slots")(queue, groups_sharing(queue, size()), taken_slots_, size(),
                                         group_of_slot);
  return clrt::gather(queue, group_of_slot, slot_of_row_);
}

Buffer<std::uint32_t> DirectGroups::sizes(Queue& queue) const {
  return clrt::gather(queue, rows_in_slot_, taken_slots_);
}

void DirectGroups::reduce(Queue& queue, const ColumnAggregate& aggregate,
                          const RawView& results) const {
  if (!aggregate.operation()) return segments(queue).reduce(queue, aggregate, results);
  reduce_slots(queue, aggregate, taken_slots_, results);
}

void DirectGroups::reduce_slots(Queue& queue, const ColumnAggregate& aggregate,
                                const View<const RowId>& listed, const RawView& results) const {
  const Profile& profile = profile_of(queue.context());
  const std::size_t slots = rows_in_slot_.size();
  const GroupStates::Cache cache =
      GroupStates::cache_for(profile, slots, true, 1, profile.group_size,
                             std::min(profile.local_bytes - 1 * kib, 32 * kib));
  const Module module{"aggregate/reduce_slots.cl",
                      {{"State", cl_type(aggregate.state_type())},
                       {"Result", cl_type(unsigned_type(results.element_size))},
                       {"OPERATION", aggregate.operation().value()},
                       {"PLACES", cache.places},
                       {"IS_PRIVATE", cache.is_private}},
                      0,
                      &aggregate.glue()};
  const Buffer<std::uint64_t> table{queue, slots + GroupStates::lock_count / 2};
  clrt::fill(queue, table, 0);
  const Chunks chunks{queue, rows()};
  library_kernel(queue, module, "update_slots")(queue, chunks.count, aggregate.validity().bits,
                                                aggregate.validity().offset, slot_of_row_, rows(),
                                                chunks.length, table, slots);
  const Chunks written{queue, results.size};
  library_kernel(queue, module, "read_slots")(queue, written.count, table, listed, results.size,
                                              written.length, results);
}

const Segments& DirectGroups::segments(Queue& queue) const {
  const std::scoped_lock lock{mutex_};
  if (segments_) return *segments_;
  const Buffer<RowId> offsets{queue, size() + 1};
  exclusive_scan(queue, sizes(queue), offsets);
  const Buffer<RowId> by_slot =
      rows_by_key(queue, raw_of(slot_of_row_), {0, rows_in_slot_.size() - 1}, rows());
  return segments_.emplace(queue, KeyGroups{offsets, by_slot});
}

}  // namespace clrt::detail
