#include "arrow/bits.hpp"
#include "arrow/export.hpp"
#include "arrow/type.hpp"
#include "clrt/arrow/arrow_table.hpp"
#include "clrt/runtime/error.hpp"
#include "query/table/stored.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace detail {
namespace {

/// For a dictionary, that of its indices.
std::string arrow_format_of(const Stored& column) {
  const Type& type = column.type;
  switch (type.kind()) {
    case Kind::null:
      return "n";
    case Kind::boolean:
      return "b";
    case Kind::decimal:
      return concat("d:", type.precision(), ',', type.scale());
    case Kind::date:
      return "tdD";
    case Kind::timestamp:
      return concat("ts", "smun"[static_cast<std::size_t>(type.unit())], ':', type.zone());
    default:
      return arrow_type_of(column.element).format;
  }
}

/// A consumer trusts the indices, and those that a user gave have not been looked at yet.
void check_codes(const query::Field& field) {
  const Stored& column = state_of(field);
  for (std::size_t row = 0; row < column.rows && !column.is_checked; ++row) {
    const Int128 code = host_integer(column, row);
    if (host_has_value(column, row) && (code < 0 || code >= std::ssize(column.words()))) {
      throw InvalidArgument("export_table", concat("row ", row, " of '", field.name(),
                                                   "' has a code outside its dictionary"));
    }
  }
}

void add_validity(ArrowExport& result, const Stored& column) {
  Bitmap validity{column.rows};
  for (std::size_t row = 0; column.host_validity.bits != nullptr && row < column.rows; ++row) {
    if (!host_has_value(column, row)) validity.clear(row);
  }
  result.nulls = validity.cleared();
  result.buffers.push_back(validity.release());
}

void add_values(ArrowExport& result, const Stored& column) {
  if (column.rows == 0) {
    // Even an empty column of strings has one offset.
    result.buffers.push_back(HostBytes::zeros(sizeof(std::int64_t)));
    if (is_string(column.element)) result.buffers.emplace_back();
  } else if (column.type.kind() == Kind::boolean) {
    Bitmap bits{column.rows};
    for (std::size_t row = 0; row < column.rows; ++row) {
      if (host_integer(column, row) == 0) bits.clear(row);
    }
    result.buffers.push_back(bits.release_filled());
  } else if (column.type.kind() == Kind::decimal && column.lanes == 1) {
    auto* wide = result.buffers.emplace_back(column.rows * sizeof(Int128)).data<Int128>();
    for (std::size_t row = 0; row < column.rows; ++row) wide[row] = host_integer(column, row);
  } else {
    const HostColumn& host = column.host.value();
    result.shared_buffers.push_back(host.data());
    if (is_string(column.element)) result.shared_buffers.push_back(host.bytes().data());
    result.owner = column.owner;
  }
}

/// Of a field in host memory.
ArrowExport exported_field(const query::Field& field) {
  const Stored& column = state_of(field);
  ArrowExport result{arrow_format_of(column), field.name(), column.rows};
  if (column.type.kind() == Kind::null) {
    result.nulls = column.rows;
    return result;
  }
  add_validity(result, column);
  add_values(result, column);
  if (column.dictionary) {
    check_codes(field);
    result.dictionary = std::make_unique<ArrowExport>(exported_field({"", column.words()}));
  }
  return result;
}

}  // namespace
}  // namespace detail

void export_table(Queue& queue, const query::Table& table, ArrowSchema* schema, ArrowArray* array) {
  detail::check_destination("export_table", schema, array);
  const query::Table host = table.to_host(queue);
  detail::ArrowExport result{"+s", "", table.size()};
  result.buffers.emplace_back();
  for (const query::Field& field : host.fields()) {
    result.children.push_back(detail::exported_field(field));
  }
  detail::hand_over(std::move(result), schema, array);
}

}  // namespace clrt
