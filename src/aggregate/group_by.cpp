#include "clrt/aggregate/group_by.hpp"

#include "aggregate/direct_groups.hpp"
#include "clrt/join/lookup_table.hpp"
#include "clrt/runtime/error.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt {

using detail::ColumnAggregate;
using detail::Groups;
using detail::with_fallback;

namespace {

constexpr std::string_view aggregating = "aggregate a column";

void check_grouped_size(const Groups& groups, const Column& values) {
  if (values.size() != groups.rows()) {
    throw InvalidArgument(aggregating, detail::concat("it has ", values.size(),
                                                      " rows, and the keys had ", groups.rows()));
  }
}

Column aggregate_column(Queue& queue, const Groups& groups, ColumnAggregate::Kind kind,
                        const Column& values) {
  check_grouped_size(groups, values);
  if (detail::is_string(values.type())) {
    throw InvalidArgument(aggregating, "it holds strings, which can only be counted");
  }
  const ColumnAggregate aggregate{kind, values};
  const ColumnType type = aggregate.result_type();
  const detail::RawView results =
      detail::allocate(queue, groups.size(), detail::element_size(type));
  return with_fallback(queue, [&]() -> Column {
    groups.reduce(queue, aggregate, results);
    return {type, results, {}, groups.any_valid(queue, values)};
  });
}

}  // namespace

GroupBy::GroupBy(Queue& queue, const Keys& keys) {
  state_ = with_fallback(queue, [&] { return detail::DirectGroups::make(queue, keys); });
  if (state_) return;
  const KeyGroups groups = LookupTable{queue, keys, {.nulls_equal = true}}.groups(queue);
  state_ = with_fallback(queue, [&] { return std::make_shared<detail::Segments>(queue, groups); });
}

std::size_t GroupBy::size() const { return detail::state_of(*this).size(); }

Buffer<RowId> GroupBy::first_rows(Queue& queue) const {
  return with_fallback(queue, [&] { return detail::state_of(*this).first_rows(queue); });
}

Buffer<std::uint32_t> GroupBy::dense_ids(Queue& queue) const {
  return with_fallback(queue, [&] { return detail::state_of(*this).number_rows(queue); });
}

Buffer<std::uint32_t> GroupBy::count(Queue& queue) const {
  return with_fallback(queue, [&] { return detail::state_of(*this).sizes(queue); });
}

Buffer<std::uint32_t> GroupBy::count(Queue& queue, const Column& values) const {
  const Groups& groups = detail::state_of(*this);
  check_grouped_size(groups, values);
  return with_fallback(queue, [&] { return groups.count(queue, values); });
}

Column GroupBy::sum(Queue& queue, const Column& values) const {
  if (values.type() == ColumnType::float64 && !detail::profile_of(queue.context()).fp64) {
    throw Unsupported(aggregating,
                      "the device has no double precision (cl_khr_fp64) to sum float64");
  }
  return aggregate_column(queue, detail::state_of(*this), ColumnAggregate::sum, values);
}

Column GroupBy::min(Queue& queue, const Column& values) const {
  return aggregate_column(queue, detail::state_of(*this), ColumnAggregate::min, values);
}

Column GroupBy::max(Queue& queue, const Column& values) const {
  return aggregate_column(queue, detail::state_of(*this), ColumnAggregate::max, values);
}

}  // namespace clrt
