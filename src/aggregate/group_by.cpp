#include "clrt/aggregate/group_by.hpp"

#include "aggregate/segments.hpp"
#include "clrt/join/lookup_table.hpp"
#include "clrt/runtime/error.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt {

using detail::SegmentAggregate;
using detail::Segments;
using detail::with_fallback;

namespace {

constexpr std::string_view aggregating = "aggregate a column";

void check_grouped_size(const Segments& segments, const Column& values) {
  if (values.size() != segments.rows()) {
    throw InvalidArgument(aggregating, detail::concat("it has ", values.size(),
                                                      " rows, and the keys had ", segments.rows()));
  }
}

Column aggregate_column(Queue& queue, const Segments& segments, SegmentAggregate::Kind kind,
                        const Column& values) {
  check_grouped_size(segments, values);
  if (detail::is_string(values.type())) {
    throw InvalidArgument(aggregating, "it holds strings, which can only be counted");
  }
  const SegmentAggregate aggregate{kind, values};
  const ColumnType type = aggregate.result_type();
  const detail::RawView results =
      detail::allocate(queue, segments.size(), detail::element_size(type));
  return with_fallback(queue, [&]() -> Column {
    segments.reduce(queue, aggregate, results);
    return {type, results, {}, segments.any_valid(queue, values)};
  });
}

}  // namespace

GroupBy::GroupBy(Queue& queue, const Keys& keys) {
  const KeyGroups groups = LookupTable{queue, keys, {.nulls_equal = true}}.groups(queue);
  state_ = with_fallback(queue, [&] { return std::make_shared<Segments>(queue, groups); });
}

std::size_t GroupBy::size() const { return detail::state_of(*this).size(); }

Buffer<RowId> GroupBy::first_rows(Queue& queue) const {
  return detail::state_of(*this).first_rows(queue);
}

Buffer<std::uint32_t> GroupBy::dense_ids(Queue& queue) const {
  return with_fallback(queue, [&] { return detail::state_of(*this).number_rows(queue); });
}

Buffer<std::uint32_t> GroupBy::count(Queue& queue) const {
  return with_fallback(queue, [&] { return detail::state_of(*this).sizes(queue); });
}

Buffer<std::uint32_t> GroupBy::count(Queue& queue, const Column& values) const {
  const Segments& segments = detail::state_of(*this);
  check_grouped_size(segments, values);
  return with_fallback(queue, [&] { return segments.count(queue, values); });
}

Column GroupBy::sum(Queue& queue, const Column& values) const {
  if (values.type() == ColumnType::float64 && !detail::profile_of(queue.context()).fp64) {
    throw Unsupported(aggregating,
                      "the device has no double precision (cl_khr_fp64) to sum float64");
  }
  return aggregate_column(queue, detail::state_of(*this), SegmentAggregate::sum, values);
}

Column GroupBy::min(Queue& queue, const Column& values) const {
  return aggregate_column(queue, detail::state_of(*this), SegmentAggregate::min, values);
}

Column GroupBy::max(Queue& queue, const Column& values) const {
  return aggregate_column(queue, detail::state_of(*this), SegmentAggregate::max, values);
}

}  // namespace clrt
