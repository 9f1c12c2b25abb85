#include <memory>

#include "c_api/boundary.hpp"
#include "clrt/join/lookup_table.hpp"

using namespace clrt;
using namespace clrt::c_api;

struct clrt_lookup_table : LookupTable {};  // NOLINT(readability-identifier-naming)

namespace {

Keys keys_of(const clrt_buffer* keys) {
  const clrt_buffer& buffer = required(keys, "keys");
  return Column{buffer.type, buffer.view, {}, {}};
}

std::unique_ptr<clrt_buffer> buffer_of(const View<RowId>& rows) {
  return std::make_unique<clrt_buffer>(clrt_buffer{detail::raw_of(rows), ColumnType::uint32});
}

}  // namespace

clrt_status clrt_lookup_table_create(clrt_queue* queue, const clrt_buffer* keys,
                                     clrt_lookup_table** table) {
  return create(table, "table", [&] {
    return LookupTable{required(queue, "queue"), keys_of(keys)};
  });
}

clrt_status clrt_lookup_table_probe(clrt_queue* queue, const clrt_lookup_table* table,
                                    const clrt_buffer* keys, clrt_buffer** probe_rows,
                                    clrt_buffer** build_rows, const clrt_probe_options* options) {
  return status_of([&] {
    required(probe_rows, "probe_rows");
    required(build_rows, "build_rows");
    const clrt_probe_options given = options_or_defaults(options);
    const Matches matches =
        required(table, "table")
            .probe(required(queue, "queue"), keys_of(keys),
                   {.kind = join_kind(given.kind), .ordered = given.ordered != 0});
    auto left = buffer_of(matches.probe_rows);
    auto right = buffer_of(matches.build_rows);
    *probe_rows = left.release();
    *build_rows = right.release();
  });
}

void clrt_lookup_table_release(clrt_lookup_table* table) { delete table; }
