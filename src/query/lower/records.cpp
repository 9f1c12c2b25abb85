#include "query/lower/records.hpp"

#include <algorithm>
#include <bit>

#include "query/lower/numbers.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

constexpr unsigned word_bits = 64;

/// Gives each field the first word that has room for it.
class WordFiller {
 public:
  Packing::Field add(Value bits, unsigned width) {
    const auto has_room = [&](unsigned taken) { return taken + width <= word_bits; };
    const auto word = static_cast<std::size_t>(std::ranges::find_if(used, has_room) - used.begin());
    if (word == used.size()) {
      used.push_back(0);
      values.push_back(bits.like(0));
    }
    values[word] = values[word] | bits << bits.like(used[word]);
    return {word, std::exchange(used[word], used[word] + width), width};
  }

  std::vector<unsigned> used;
  std::vector<Value> values;
};

/// A power of two, so that little of the data shows in a kernel's source.
unsigned width_for(std::uint64_t highest) {
  return std::bit_ceil(std::max(static_cast<unsigned>(std::bit_width(highest)), 8U));
}

Packing pack(WordFiller& filler, const Cell& cell, const std::optional<KeyRange>& range) {
  Graph& graph = cell.graph();
  const auto add = [&](Value bits, unsigned width) {
    return filler.add(choose(cell.valid, bits.as(ty::u64), graph.constant(ty::u64, 0)), width);
  };
  const auto width = static_cast<unsigned>(is_span(cell) ? word_bits : identity_width(cell));
  Packing packing;
  if (is_wide(cell.type)) {
    packing.value = add(Exact{cell}.as_long(), word_bits);
    packing.high = add(graph.call(ty::i64, "wide_high", {cell.value}), word_bits);
  } else if (cell.dictionary) {
    packing.value = add(cell.value, width_for(cell.dictionary->words().size()));
  } else if (range && width_for(range->span) < width) {
    packing.lowest = range->lowest;
    packing.value =
        add(cell.value.as(ty::u64) - graph.number(range->lowest, "lowest"), width_for(range->span));
  } else if (cell.type.kind() == Kind::floating) {
    packing.value = add(width == 32 ? graph.call(ty::u32, "as_uint", {cell.value})
                                    : graph.call(ty::u64, "as_ulong", {cell.value}),
                        width);
  } else {
    packing.value = add(is_span(cell) ? cell.value : identity_bits(cell), width);
  }
  if (cell.may_be_null()) packing.valid = filler.add(cell.valid.as(ty::u64), 1);
  return packing;
}

bool can_be_plain(const Cell& cell) {
  return cell.type.kind() != Kind::string && !is_wide(cell.type) && !cell.may_be_null() &&
         identity_width(cell) >= 32;
}

}  // namespace

Records::Records(Lowering& lowering, std::span<const Cell> cells, std::size_t rows, Widths widths)
    : relation_{rows, decltype(Relation::columns)(cells.size())} {
  WordFiller filler;
  std::vector<Packing> packings(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = cells[i];
    if (!cell || cell.type.kind() == Kind::null) continue;
    if (widths == plain_if_wide && can_be_plain(cell)) {
      Stored column = lowering.allocate_for(cell, rows);
      WordFiller own;
      pack(own, cell, {});
      const ClType type = cl_type(unsigned_type(column.elements.element_size));
      words_.push_back({column.elements, own.values.front().as(type)});
      relation_.columns[i] = std::make_shared<const Stored>(std::move(column));
      continue;
    }
    const bool narrows = widths == by_range && cell.type.kind() != Kind::string;
    packings[i] =
        pack(filler, cell, narrows ? lowering.schedule().range_of(cell.origin) : std::nullopt);
  }

  std::vector<RawView> arrays;
  for (std::size_t word = 0; word < filler.used.size(); ++word) {
    const std::size_t bytes = std::bit_ceil(divide_up(filler.used[word], 8));
    arrays.push_back(allocate(lowering.schedule().queue_for_inputs(), rows, bytes));
    words_.push_back({arrays.back(), filler.values[word].as(cl_type(unsigned_type(bytes)))});
  }

  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i] || relation_.columns[i]) continue;
    packings[i].words = arrays;
    relation_.columns[i] = std::make_shared<const Stored>(
        Stored{.type = cells[i].type,
               .rows = rows,
               .dictionary = cells[i].dictionary,
               .text = cells[i].text,
               .packing = std::make_shared<const Packing>(std::move(packings[i])),
               .origin = cells[i].origin});
  }
}

void Records::store(Glue& glue, Value place) const {
  for (const auto& [array, value] : words_) {
    glue.line("EACH_ROW $[$] = $;", place.graph().output(value.type(), array, "records"), place,
              value);
  }
}

Cell Lowering::unpack(const Stored& column, Value row, Value exists) {
  const Packing& packing = *column.packing;
  const auto bits_of = [&](const Packing::Field& field) {
    const RawView& array = packing.words[field.word];
    const Value word = shared_input(array)[row].only_if(exists).named("record");
    const Value bits = word.as(array.element_size == 8 ? ty::u64 : ty::u32);
    const Value shifted = bits >> bits.like(field.shift);
    if (field.shift + field.width == 8 * array.element_size) return shifted;
    return shifted & bits.like((std::uint64_t{1} << field.width) - 1);
  };

  Cell cell{column.type, bits_of(packing.value), exists, column.dictionary,
            column.text, column.origin};
  if (packing.valid) cell.valid = bits_of(*packing.valid).as(ty::boolean).named("valid");
  const ClType type = column.dictionary ? ty::u32 : held_as(column.type);
  if (packing.lowest) {
    const ClType wider = element_size(column.type.number()) == 8 ? ty::u64 : ty::u32;
    cell.value = cell.value.as(wider) + graph_.number(*packing.lowest, "lowest").as(wider);
  }
  cell.value = packing.high
                   ? graph_.call(type, "wide", {cell.value, bits_of(*packing.high)})
                   : from_identity_bits(cell.value, {column.type, graph_.constant(type, 0)});
  return cell;
}

Value Lowering::shared_input(const RawView& words) {
  for (const auto& [known, value] : records_) {
    if (same_elements(known, words)) return value;
  }
  const Value array = graph_.input(cl_type(unsigned_type(words.element_size)), words, "records");
  return records_.emplace_back(words, array).second;
}

std::vector<std::size_t> row_bytes_by_array(const Relation& relation) {
  std::vector<std::size_t> bytes;
  for (const std::shared_ptr<const Stored>& column : relation.columns) {
    if (!column) continue;
    if (column->packing) {
      for (const RawView& array : column->packing->words) bytes.push_back(array.element_size);
      break;
    }
    bytes.push_back(column->lanes * element_size(column->element));
  }
  return bytes;
}

}  // namespace clrt::detail
