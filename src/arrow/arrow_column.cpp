#include "clrt/arrow/arrow_column.hpp"

#include <system_error>

#include "arrow/bits.hpp"
#include "arrow/column_state.hpp"
#include "clrt/runtime/error.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace detail {
namespace {

std::string_view name_of(const ArrowSchema& schema) {
  return schema.name != nullptr ? schema.name : "";
}

[[noreturn]] void refuse_released(std::string_view what) {
  throw InvalidArgument("ArrowColumn", concat("the ", what, " is null or has been released"));
}

std::shared_ptr<const ArrowColumnState> whole_column(ArrowImport imported) {
  if (!imported.schema.live()) refuse_released("schema");
  const auto owner = std::make_shared<const ArrowImport>(std::move(imported));
  auto state = std::make_shared<ArrowColumnState>(owner, owner->schema.value);
  for (const ArrowOwned<ArrowArray>& array : owner->arrays) {
    if (!array.live()) refuse_released("array");
    state->chunks.add(array.value, 0, array.value.length);
  }
  return state;
}

ArrowImport import_array(ArrowOwned<ArrowSchema> schema, ArrowOwned<ArrowArray> array) {
  ArrowImport imported{std::move(schema)};
  imported.arrays.push_back(std::move(array));
  return imported;
}

ArrowImport import_stream(ArrowOwned<ArrowArrayStream> owned) {
  if (!owned.live()) refuse_released("stream");
  ArrowArrayStream& stream = owned.value;
  const auto read = [&]<class Struct>(int (*callback)(ArrowArrayStream*, Struct*)) {
    Struct result{};
    if (const int code = callback(&stream, &result); code != 0) {
      const char* cause = stream.get_last_error(&stream);
      throw Error("ArrowColumn",
                  concat("the stream failed: ",
                         cause != nullptr ? cause : std::generic_category().message(code)));
    }
    return ArrowOwned<Struct>{&result};
  };
  ArrowImport imported{read(stream.get_schema)};
  while (true) {
    ArrowOwned<ArrowArray> array = read(stream.get_next);
    if (!array.live()) return imported;
    imported.arrays.push_back(std::move(array));
  }
}

std::int64_t find_field(const ArrowSchema& table, std::string_view name) {
  std::int64_t found = 0;
  int count = 0;
  std::string names;
  for (std::int64_t i = 0; i < table.n_children; ++i) {
    names += concat(i == 0 ? "'" : ", '", name_of(*table.children[i]), '\'');
    if (name_of(*table.children[i]) != name) continue;
    found = i;
    ++count;
  }
  if (count == 1) return found;
  throw InvalidArgument(
      "ArrowColumn::field",
      concat(count == 0 ? "no" : "more than one", " column is named '", name, "' among ", names));
}

bool has_null_row(const ArrowChunk& chunk) {
  const void* bits = validity_of(*chunk.array);
  for (std::size_t i = 0; bits != nullptr && i < chunk.size; ++i) {
    if (!bit_at(bits, chunk.first + i)) return true;
  }
  return false;
}

}  // namespace

ArrowColumnState::ArrowColumnState(std::shared_ptr<const ArrowImport> source,
                                   const ArrowSchema& description)
    : owner(std::move(source)),
      schema(description),
      chunks{std::string{name_of(description)}, parse_arrow_type(description)} {}

}  // namespace detail

ArrowColumn::ArrowColumn(ArrowSchema* schema, ArrowArray* array)
    : state_(detail::whole_column(
          detail::import_array(detail::ArrowOwned{schema}, detail::ArrowOwned{array}))) {}

ArrowColumn::ArrowColumn(ArrowArrayStream* stream)
    : state_(detail::whole_column(detail::import_stream(detail::ArrowOwned{stream}))) {}

std::size_t ArrowColumn::size() const { return detail::state_of(*this).chunks.size; }

ArrowColumn ArrowColumn::field(std::string_view name) const {
  const auto& table = detail::state_of(*this);
  if (std::string_view{table.schema.format} != "+s") table.chunks.refuse("is not a table");
  const std::int64_t index = detail::find_field(table.schema, name);
  auto state =
      std::make_shared<detail::ArrowColumnState>(table.owner, *table.schema.children[index]);
  for (const detail::ArrowChunk& chunk : table.chunks.list) {
    if (chunk.array->n_children <= index) table.chunks.refuse("has too few children");
    if (detail::has_null_row(chunk)) table.chunks.refuse("has null rows, so it is not a table");
    state->chunks.add(*chunk.array->children[index], chunk.first, chunk.size);
  }
  return detail::Internals::wrap<ArrowColumn>(std::move(state));
}

HostColumn ArrowColumn::host() const {
  const auto& state = detail::state_of(*this);
  const detail::ArrowChunks& chunks = state.chunks;
  if (chunks.type.family == detail::ArrowFamily::other) {
    chunks.refuse("holds neither numbers nor strings");
  }
  const std::scoped_lock lock{state.flat_mutex};
  if (!state.flat) state.flat = detail::flatten(chunks, chunks.type);
  return detail::Internals::attach(state.flat->host, state_);
}

}  // namespace clrt
