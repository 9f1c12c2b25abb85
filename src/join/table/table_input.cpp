#include "join/table/table_input.hpp"

#include "runtime/memory/views.hpp"

namespace clrt::detail {

TableInput::TableInput(Graph& graph, const Layout& layout, const RawView& memory, Access access)
    : direct_(layout.direct()) {
  const Layout::Shape& shape = layout.shape;
  const RawView vectors = as_units(memory, 16);
  const Value storage = graph.call({"Storage"}, "in_global",
                                   {access == read ? graph.input({"uint4"}, vectors, "buckets")
                                                   : graph.output({"uint4"}, vectors, "buckets")});
  const Value origin = graph.number(shape.origin, direct_ ? "lowest_key" : "seed");
  const Value key_bytes = graph.constant(ty::i32, layout.key_bytes);
  table_ = direct_ ? graph.call({"DirectTable"}, "direct_table",
                                {storage, origin,
                                 graph.number(shape.slices * shape.slice_size, "slots"), key_bytes})
                   : graph.call({"HashedTable"}, "hashed_table",
                                {storage, origin, graph.number(shape.slice_size, "slice_size"),
                                 graph.number(std::uint32_t{shape.slices}, "slices"), key_bytes,
                                 graph.truth(layout.whole())});
  table_.named("table");
}

Value TableInput::find(Value key) const {
  Graph& graph = key.graph();
  if (direct_) return graph.call(ty::u32, "direct_find", {table_, key}).named("entry");
  const Value home = graph.call({"uint4"}, "hashed_home", {table_, key}).named("home");
  return graph.call(ty::u32, "hashed_find_from", {table_, key, home}).named("entry");
}

Value TableInput::insert(Value key, Value row, Value keys) const {
  Graph& graph = key.graph();
  return direct_ ? graph.call(ty::u32, "direct_insert", {table_, key, row})
                 : graph.call(ty::u32, "hashed_insert", {table_, key, row, keys});
}

}  // namespace clrt::detail
