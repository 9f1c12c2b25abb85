#include <algorithm>
#include <unordered_map>

#include "arrow/column_state.hpp"
#include "arrow/numbers.hpp"
#include "clrt/arrow/arrow_table.hpp"
#include "join/host/cells.hpp"
#include "query/table/stored.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace detail {

std::optional<Type> query_type_of(const ArrowType& type) {
  if (!type.extension.empty()) return {};
  const int places = -type.unit.exponent;
  switch (type.family) {
    case ArrowFamily::null:
      return Type{};
    case ArrowFamily::boolean:
      return Type::boolean();
    case ArrowFamily::integer:
    case ArrowFamily::floating:
      return type.column_type();
    case ArrowFamily::decimal:
      if (type.precision < 1 || type.precision > most_digits) return {};
      if (places < 0 || places > type.precision) return {};
      return Type::decimal(type.precision, places);
    case ArrowFamily::local_time:
    case ArrowFamily::instant:
      if (type.format.starts_with("td")) return Type::date();
      return Type::timestamp(static_cast<query::TimeUnit>(places / 3),
                             type.format.substr(type.format.find(':') + 1));
    case ArrowFamily::bytes:
      if (type.holds_text()) return Type::string();
      return {};
    default:
      return {};
  }
}

namespace {

ArrowType plain_type(const char* format) { return parse_arrow_type({.format = format}); }

/// A column that keeps both its own memory and the imported arrays alive.
HostColumn kept_with(FlatColumn flat, const ArrowColumn& origin) {
  const auto both = std::make_shared<std::pair<FlatColumn, ArrowColumn>>(std::move(flat), origin);
  return Internals::attach(both->first.host, both);
}

/// Of rows that have `lanes` elements each.
query::Field host_field(const std::string& name, const Type& type, const HostColumn& elements,
                        std::size_t lanes = 1) {
  return field_of(name, Stored{.type = type,
                               .rows = elements.size() / lanes,
                               .element = elements.type(),
                               .lanes = lanes,
                               .host = HostColumn{elements.type(), elements.size(), elements.data(),
                                                  elements.bytes()},
                               .host_validity = elements.validity(),
                               .owner = std::make_shared<HostColumn>(elements)}
                            .shared());
}

/// Two int64 for each row, and a bit of validity.
FlatColumn halves_of_decimals(const ArrowChunks& column) {
  const auto halves = [&](const void* data, HostValidity validity) {
    return HostColumn{ColumnType::int64, 2 * column.size, data, {}, validity};
  };
  if (column.list.size() == 1 && !column.type.indices) {
    const ArrowChunk& chunk = column.list.front();
    const auto* data = static_cast<const std::byte*>(chunk.array->buffers[1]);
    if (reinterpret_cast<std::uintptr_t>(data) % sizeof(Int128) == 0) {
      return {halves(data + chunk.first * sizeof(Int128),
                     {static_cast<const std::uint8_t*>(validity_of(*chunk.array)), chunk.first})};
    }
  }
  ArrowType wide = column.type;
  wide.flat = wide.storage;
  FlatColumn flat = flatten(column, wide);
  flat.host = halves(flat.values.data(), flat.host.validity());
  return flat;
}

FlatColumn days_of_date64(const ArrowChunks& column) {
  std::vector<std::uint8_t> misfits(column.size);
  FlatColumn days = flatten(column, plain_type("tdD"), misfits.data());
  if (const auto misfit = std::ranges::find(misfits, 1); misfit != misfits.end()) {
    column.refuse(concat("has no whole 32-bit day in row ", misfit - misfits.begin()));
  }
  return days;
}

/// The words of several Arrow dictionaries, each once.
class MergedWords {
 public:
  static constexpr std::int32_t null = -1;

  /// The code of each entry of a dictionary of this column.
  std::vector<std::int32_t> add(const ArrowChunks& column, const ArrowArray& dictionary) {
    ArrowChunks entries{column.name, column.type};
    entries.type.indices.reset();
    entries.add(dictionary, 0, dictionary.length);
    const FlatColumn flat = flatten(entries, entries.type);
    std::vector<std::int32_t> codes(entries.size, null);
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (!has_value(flat.host, i)) continue;
      const auto [entry, is_new] = codes_.try_emplace(std::string{string_at(flat.host, i)},
                                                      static_cast<std::int32_t>(words_.size()));
      if (is_new) words_.push_back(entry->first);
      codes[i] = entry->second;
    }
    return codes;
  }

  const std::vector<std::string>& words() const noexcept { return words_; }

 private:
  std::unordered_map<std::string, std::int32_t> codes_;
  std::vector<std::string> words_;
};

/// The chunks of a stream often share a dictionary, which is then read once.
bool share_buffers(const ArrowArray& one, const ArrowArray& other) {
  return one.length == other.length && one.offset == other.offset &&
         std::ranges::equal(std::span(one.buffers, one.n_buffers),
                            std::span(other.buffers, other.n_buffers));
}

FlatColumn merged_codes(const ArrowChunks& column, MergedWords& merged) {
  HostBytes codes = HostBytes::zeros(column.size * sizeof(std::int32_t));
  Bitmap validity{column.size};
  const ArrowArray* dictionary = nullptr;
  std::vector<std::int32_t> code_of_entry;
  std::size_t row = 0;
  for (const auto& [array, first, size] : column.list) {
    if (dictionary == nullptr || !share_buffers(*dictionary, *array->dictionary)) {
      dictionary = array->dictionary;
      code_of_entry = merged.add(column, *dictionary);
    }
    const void* bits = validity_of(*array);
    for (std::size_t i = first; i < first + size; ++i, ++row) {
      std::int32_t code = MergedWords::null;
      if (bits == nullptr || bit_at(bits, i)) {
        const Int128 entry = integer_at(column.type.indices.value(), array->buffers[1], i);
        if (entry < 0 || entry >= dictionary->length) {
          column.refuse(concat("has an index outside its dictionary in row ", row));
        }
        code = code_of_entry[static_cast<std::size_t>(entry)];
      }
      if (code == MergedWords::null) {
        validity.clear(row);
      } else {
        codes.data<std::int32_t>()[row] = code;
      }
    }
  }
  HostBytes bits = validity.release();
  const HostColumn host{
      ColumnType::int32, column.size, codes.data(), {}, {bits.data<std::uint8_t>()}};
  return {host, std::move(codes), {}, std::move(bits)};
}

/// The indices of one chunk are the codes, unless its dictionary has a null or a word twice.
query::Field coded_field(const ArrowColumn& origin) {
  const ArrowColumnState& state = state_of(origin);
  const ArrowChunks& column = state.chunks;
  MergedWords merged;
  const auto with_codes = [&](FlatColumn codes) {
    return query::Field{column.name, kept_with(std::move(codes), origin)}.with_dictionary(
        merged.words());
  };
  if (column.list.size() == 1) {
    const std::size_t entries = merged.add(column, *column.list.front().array->dictionary).size();
    if (entries == merged.words().size()) {
      ArrowChunks indices = column;
      indices.type = plain_type(state.schema.format);
      return with_codes(flatten(indices, indices.type));
    }
  }
  return with_codes(merged_codes(column, merged));
}

}  // namespace
}  // namespace detail

query::Field import_field(const ArrowColumn& column) {
  using namespace detail;
  const ArrowChunks& chunks = state_of(column).chunks;
  const std::optional<Type> type = query_type_of(chunks.type);
  if (!type) chunks.refuse("has a type that a query does not take");
  if (type->kind() == Kind::string && chunks.type.indices) return coded_field(column);
  if (type->kind() == Kind::decimal && chunks.type.storage.width == sizeof(Int128)) {
    return host_field(chunks.name, *type, kept_with(halves_of_decimals(chunks), column), 2);
  }
  if (chunks.type.format == "tdm") {
    return host_field(chunks.name, *type, kept_with(days_of_date64(chunks), column));
  }
  return host_field(chunks.name, *type, column.host());
}

query::Table import_table(const ArrowColumn& table) {
  const detail::ArrowColumnState& state = detail::state_of(table);
  if (std::string_view{state.schema.format} != "+s") state.chunks.refuse("is not a table");
  std::vector<query::Field> fields;
  for (const ArrowSchema* child : std::span(state.schema.children, state.schema.n_children)) {
    fields.push_back(import_field(table.field(child->name != nullptr ? child->name : "")));
  }
  return fields;
}

}  // namespace clrt
