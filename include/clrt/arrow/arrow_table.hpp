// A query's tables from and to Arrow's C data interface.
#pragma once

#include <optional>

#include "clrt/arrow/arrow_column.hpp"
#include "clrt/query/table.hpp"

namespace clrt {

/// A field in host memory, with the column's name and type, which keeps that memory alive. One
/// chunk is used in place where its layout allows. Dictionary-coded strings stay coded.
/// Throws InvalidArgument, naming the column and its type, if a query has no such type.
query::Field import_field(const ArrowColumn& column);
/// The same, but string views of which few differ become a dictionary-coded field, which is quicker
/// both to make and to query than a copy of the strings. Views are read on up to so many `threads`.
query::Field import_coded(const ArrowColumn& column, unsigned threads = 1);
/// `import_field` for each column of a table.
query::Table import_table(const ArrowColumn& table);

/// Makes an array of structs that the caller must release. It downloads the fields that are on the
/// device, for which it blocks, and shares the memory of the others. So the arrays of a field that
/// was made of a HostColumn must outlive it.
void export_table(Queue& queue, const query::Table& table, ArrowSchema* schema, ArrowArray* array);

}  // namespace clrt
