// How generated code reads a Column, with the functions of columns/column.cl.
#pragma once

#include <string_view>

#include "clrt/columns/column.hpp"
#include "codegen/graph.hpp"

namespace clrt::detail {

/// Whether `validity` gives a row a value. Without bits that is a constant, so the kernel differs.
inline Value has_value(const Validity& validity, Value row) {
  Graph& graph = row.graph();
  if (validity.bits.empty()) return graph.truth(true);
  const Value bits = graph.input(ty::u8, raw_of(validity.bits), "validity");
  return graph.call(ty::boolean, "bit_at",
                    {bits, graph.number(validity.offset, "first_bit") + row.as(ty::u64)});
}

/// The same in one kernel for columns with bits and without.
inline Value has_value_if_any_bits(const Validity& validity, Value row) {
  Graph& graph = row.graph();
  const Value bits = graph.input(ty::u8, raw_of(validity.bits), "validity");
  return graph.call(ty::boolean, "has_value",
                    {bits, graph.number(validity.offset, "first_bit"), row});
}

/// A row's number, or its String.
inline Value value_at(const Column& column, Value row, std::string_view name) {
  Graph& graph = row.graph();
  const Value elements = graph.input(cl_type(column.type()), raw_of(column), name);
  if (!is_string(column.type())) return elements[row];
  const Value bytes = graph.input(ty::i8, raw_of(column.bytes()), "text");
  return graph.call(ty::string, "string_between",
                    {elements[row], elements[row + row.like(1)], bytes,
                     graph.number(column.bytes().size(), "text_size")});
}

/// The same with a number's bits for its value, so that a float needs no support from the device.
inline Value bits_at(const Column& column, Value row, std::string_view name) {
  if (is_string(column.type())) return value_at(column, row, name);
  const ClType bits = cl_type(unsigned_type(element_size(column.type())));
  return row.graph().input(bits, raw_of(column), name)[row];
}

}  // namespace clrt::detail
