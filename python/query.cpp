// The module clrt._native.query: clrt::query, for the engine of clrt.polars.
#include <nanobind/operators.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <clrt/clrt.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "binding.hpp"

namespace {

namespace q = clrt::query;
using clrt::ColumnType;
using q::Expr;
using q::Query;
using Names = std::vector<std::string>;

void bind_types(nb::module_& module) {
  nb::enum_<ColumnType>(module, "Number")
      .value("Int8", ColumnType::int8)
      .value("Int16", ColumnType::int16)
      .value("Int32", ColumnType::int32)
      .value("Int64", ColumnType::int64)
      .value("UInt8", ColumnType::uint8)
      .value("UInt16", ColumnType::uint16)
      .value("UInt32", ColumnType::uint32)
      .value("UInt64", ColumnType::uint64)
      .value("Float32", ColumnType::float32)
      .value("Float64", ColumnType::float64);
  nb::enum_<q::TimeUnit>(module, "TimeUnit")
      .value("ms", q::TimeUnit::milliseconds)
      .value("us", q::TimeUnit::microseconds)
      .value("ns", q::TimeUnit::nanoseconds);
  nb::class_<q::Type>(module, "Type")
      .def(nb::init<>())
      .def(nb::init<ColumnType>())
      .def_static("boolean", &q::Type::boolean)
      .def_static("date", &q::Type::date)
      .def_static("string", &q::Type::string)
      .def_static("decimal", &q::Type::decimal)
      .def_static("timestamp", &q::Type::timestamp);
}

/// The first overload that takes a value wins, so an integer is an int32 where it fits one.
template <class... Values>
void bind_literals(nb::module_& module) {
  (module.def(
       "literal", [](Values value) { return Expr{value}; }, nb::arg().noconvert()),
   ...);
}

void bind_expressions(nb::module_& module) {
  // NOLINTBEGIN(misc-redundant-expression): that is how nanobind names an operator
  nb::class_<Expr>(module, "Expr")
      .def("named", &Expr::as)
      .def("is_null", &Expr::is_null)
      .def("between", &Expr::between)
      .def("is_in", [](const Expr& self, const std::vector<Expr>& all) { return self.is_in(all); })
      .def("cast", &Expr::cast)
      .def("starts_with", &Expr::starts_with)
      .def("ends_with", &Expr::ends_with)
      .def("contains", &Expr::contains)
      .def("substring", &Expr::substring)
      .def(nb::self + nb::self)
      .def(nb::self - nb::self)
      .def(nb::self * nb::self)
      .def(nb::self / nb::self)
      .def(nb::self == nb::self)
      .def(nb::self != nb::self)
      .def(nb::self < nb::self)
      .def(nb::self <= nb::self)
      .def(nb::self > nb::self)
      .def(nb::self >= nb::self)
      .def(-nb::self)
      .def("__abs__", &q::abs)
      .def("__and__", &q::operator&&)
      .def("__or__", &q::operator||)
      .def("__invert__", &q::operator!);
  // NOLINTEND(misc-redundant-expression)
  nb::enum_<q::Rounding>(module, "Rounding")
      .value("half_away", q::Rounding::half_away)
      .value("half_even", q::Rounding::half_even)
      .value("down", q::Rounding::down)
      .value("towards_zero", q::Rounding::towards_zero);
  bind_literals<bool, std::int32_t, std::int64_t, std::uint64_t, double, std::string_view>(module);
  module.def("single", [](float value) { return Expr{value}; })
      .def("col", &q::col)
      .def("null", &q::null)
      .def("date", &q::date)
      .def("timestamp", &q::timestamp)
      .def("decimal", &q::decimal)
      .def("round", &q::round)
      .def("quotient", &q::quotient)
      .def("wrapping", &q::wrapping)
      .def("when", &q::when)
      .def("coalesce", &q::coalesce)
      .def("year", &q::year)
      .def("month", &q::month)
      .def("day", &q::day)
      .def("call", &q::call);

  nb::class_<q::Aggregate>(module, "Aggregate").def("named", &q::Aggregate::as);
  module.def("count_rows", [] { return q::count(); })
      .def("count", [](const Expr& value) { return q::count(value); })
      .def("count_distinct", &q::count_distinct)
      .def("sum", &q::sum)
      .def("wrapping_sum", &q::wrapping_sum)
      .def("min", &q::min)
      .def("max", &q::max)
      .def("mean", &q::mean)
      .def("variance", &q::variance);
}

void bind_tables(nb::module_& module) {
  nb::class_<q::Field>(module, "Field")
      .def(
          "__init__",
          [](q::Field* self, const clrt::ArrowColumn& column, const std::string& name,
             unsigned threads) {
            new (self) q::Field{clrt::import_coded(column, threads).renamed(name)};
          },
          WithoutGil{});
  nb::class_<q::Table>(module, "Table")
      .def(nb::init<std::vector<q::Field>>())
      .def("fields", [](const q::Table& self) { return self.fields(); })
      .def("slice", &q::Table::slice)
      .def("to_device", &q::Table::to_device, WithoutGil{})
      .def("export", [](const q::Table& self, clrt::Queue& queue) {
        return exported([&](ArrowSchema* schema, ArrowArray* array) {
          clrt::export_table(queue, self, schema, array);
        });
      });
}

Query joined(const Query& left, const Query& right, Names left_keys, Names right_keys,
             bool nulls_equal, clrt::JoinKind kind) {
  return left.join(right, {std::move(left_keys), std::move(right_keys), nulls_equal}, kind);
}

Query sorted(const Query& rows, const std::vector<std::tuple<std::string, bool, bool>>& keys) {
  std::vector<q::SortKey> all;
  all.reserve(keys.size());
  for (const auto& [name, descending, nulls_last] : keys)
    all.emplace_back(name, descending, nulls_last ? q::Nulls::last : q::Nulls::first);
  return rows.sort(all);
}

void bind_plans(nb::module_& module) {
  nb::class_<Query>(module, "Query")
      .def("filter", &Query::filter)
      .def("select", &Query::select)
      .def("with_columns", &Query::with_columns)
      .def("with_row_numbers", &Query::with_row_numbers)
      .def("join", joined)
      .def("cross_join", &Query::cross_join)
      .def("group_by", &Query::group_by)
      .def("sort", sorted)
      .def("limit", &Query::limit)
      .def("scalar", &Query::scalar)
      .def("run", &Query::run, WithoutGil{})
      .def("explain", &Query::explain, WithoutGil{});
  module.def("scan", &q::from).def("concatenate", &q::concatenate);
}

}  // namespace

void bind_queries(nb::module_ module) {
  bind_types(module);
  bind_expressions(module);
  bind_tables(module);
  bind_plans(module);
}
