#include "clrt/aggregate/group_by.hpp"

#include "aggregate/segments.hpp"
#include "clrt/join/lookup_table.hpp"
#include "clrt/runtime/error.hpp"
#include "primitives/type_names.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/profile.hpp"

namespace clrt {

using detail::Aggregate;
using detail::Segments;

namespace {

constexpr std::string_view aggregating = "aggregate a column";

bool holds_floats(ColumnType type) {
  return type == ColumnType::float32 || type == ColumnType::float64;
}

bool holds_signed_integers(ColumnType type) { return type <= ColumnType::int64; }

void check_grouped_size(const Segments& segments, const Column& values) {
  if (values.size() != segments.rows()) {
    throw InvalidArgument(aggregating, detail::concat("it has ", values.size(),
                                                      " rows, and the keys had ", segments.rows()));
  }
}

Column aggregate_column(Queue& queue, const Segments& segments, const Column& values,
                        const Aggregate& aggregate, ColumnType result_type) {
  check_grouped_size(segments, values);
  if (detail::is_string(values.type())) {
    throw InvalidArgument(aggregating, "it holds strings, which can only be counted");
  }
  const detail::RawView results = detail::allocate(queue, segments.size(), aggregate.result_bytes);
  segments.reduce(queue, aggregate, detail::raw_of(values), values.validity(), results);
  return {result_type, results, {}, segments.any_valid(queue, values.validity())};
}

Column extreme_of(Queue& queue, const Segments& segments, const Column& values, bool lowest) {
  const ColumnType type = values.type();
  const std::size_t bytes = detail::element_size(type);
  const std::uint64_t sign = holds_signed_integers(type) ? std::uint64_t{1} << (8 * bytes - 1) : 0;
  const auto kind = holds_floats(type) ? Aggregate::float_extreme : Aggregate::integer_extreme;
  return aggregate_column(queue, segments, values,
                          {kind, detail::unsigned_type(bytes), bytes, lowest ? ~sign : sign}, type);
}

}  // namespace

GroupBy::GroupBy(Queue& queue, const Keys& keys)
    : state_(std::make_shared<Segments>(
          queue, LookupTable{queue, keys, {.nulls_equal = true}}.groups(queue))) {}

std::size_t GroupBy::size() const { return detail::state_of(*this).size(); }

Buffer<RowId> GroupBy::first_rows(Queue& queue) const {
  return detail::state_of(*this).first_rows(queue);
}

Buffer<std::uint32_t> GroupBy::dense_ids(Queue& queue) const {
  return detail::state_of(*this).number_rows(queue);
}

Buffer<std::uint32_t> GroupBy::count(Queue& queue) const {
  return detail::state_of(*this).count(queue, {});
}

Buffer<std::uint32_t> GroupBy::count(Queue& queue, const Column& values) const {
  const Segments& segments = detail::state_of(*this);
  check_grouped_size(segments, values);
  return segments.count(queue, values.validity());
}

Column GroupBy::sum(Queue& queue, const Column& values) const {
  const Segments& segments = detail::state_of(*this);
  const ColumnType type = values.type();
  if (!holds_floats(type)) {
    const auto wide = holds_signed_integers(type) ? ColumnType::int64 : ColumnType::uint64;
    return aggregate_column(queue, segments, values, {Aggregate::integer_sum, type, 8}, wide);
  }
  if (type == ColumnType::float64 && !detail::profile_of(queue.context()).fp64) {
    throw Unsupported(aggregating,
                      "the device has no double precision (cl_khr_fp64) to sum float64");
  }
  const std::size_t bytes = detail::element_size(type);
  return aggregate_column(queue, segments, values,
                          {Aggregate::float_sum, detail::unsigned_type(bytes), bytes}, type);
}

Column GroupBy::min(Queue& queue, const Column& values) const {
  return extreme_of(queue, detail::state_of(*this), values, /*lowest=*/true);
}

Column GroupBy::max(Queue& queue, const Column& values) const {
  return extreme_of(queue, detail::state_of(*this), values, /*lowest=*/false);
}

}  // namespace clrt
