#include "c_api/query/plan.hpp"
#include "clrt/arrow/arrow_table.hpp"

using namespace clrt;
using namespace clrt::c_api;

namespace {

/// Takes over Arrow's structures first, so that they are released whatever else is wrong.
template <class... Structures>
clrt_status import_into(clrt_table** table, Structures*... structures) {
  return status_of([&] {
    const ArrowColumn rows{structures...};
    clrt_table*& output = required(table, "table");
    output = new clrt_table{import_table(rows)};
  });
}

}  // namespace

clrt_status clrt_table_from_arrow(ArrowSchema* schema, ArrowArray* array, clrt_table** table) {
  return import_into(table, schema, array);
}

clrt_status clrt_table_from_stream(ArrowArrayStream* stream, clrt_table** table) {
  return import_into(table, stream);
}

clrt_status clrt_table_from_buffers(const char* const* names, const clrt_buffer* const* columns,
                                    size_t count, clrt_table** table) {
  return create(table, "table", [&] {
    if (count != 0) required(names, "names");
    return query::Table{converted(columns, count, "columns", [&](const clrt_buffer* column) {
      const clrt_buffer& buffer = required(column, "column");
      return query::Field{required_text(*names++, "name"),
                          Column{buffer.type, buffer.view, {}, {}}};
    })};
  });
}

clrt_status clrt_table_to_device(clrt_queue* queue, const clrt_table* table, clrt_table** moved) {
  return create(moved, "moved",
                [&] { return required(table, "table").to_device(required(queue, "queue")); });
}

clrt_status clrt_table_to_arrow(clrt_queue* queue, const clrt_table* table, ArrowSchema* schema,
                                ArrowArray* array) {
  return status_of(
      [&] { export_table(required(queue, "queue"), required(table, "table"), schema, array); });
}

clrt_status clrt_table_column(const clrt_table* table, const char* name, clrt_buffer** column) {
  return create(column, "column", [&] {
    const query::Field& field = required(table, "table")[required_text(name, "name")];
    if (field.type() == query::Type::string()) refuse("'" + field.name() + "' holds strings");
    const Column stored = field.column();
    if (!field.validity().bits.empty()) {
      refuse("'" + field.name() + "' may have nulls; replace them with coalesce, or export it");
    }
    return clrt_buffer{detail::raw_of(stored), stored.type(), true};
  });
}

size_t clrt_table_size(const clrt_table* table) { return table != nullptr ? table->size() : 0; }

void clrt_table_release(clrt_table* table) { delete table; }
