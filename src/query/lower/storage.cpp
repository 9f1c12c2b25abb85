// Cells from columns, and back.
#include "clrt/primitives/fill.hpp"
#include "codegen/column_input.hpp"
#include "query/lower/lowering.hpp"
#include "query/lower/numbers.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {

Cell Lowering::load(const Stored& column, Value row, std::string_view name, Value exists) {
  require_support(column.type);
  if (column.type.kind() == Kind::null) return null_cell(graph_, column.type);
  if (exists.empty()) exists = graph_.truth(true);
  if (column.packing) return unpack(column, row, exists);
  const bool is_wide_row = column.lanes == 2;
  const Value elements = graph_.input(cl_type(column.element), column.elements, name);
  const auto element = [&](Value index) { return elements[index].only_if(exists).named(name); };

  Cell cell{column.type, {}, exists, column.dictionary, column.text, column.origin};
  if (!column.validity.bits.empty())
    cell.valid = has_value(column.validity, row).only_if(exists).named("valid");
  const auto in_range = [&](Checked value, Fault::Kind kind) {
    return column.is_checked
               ? value.value
               : checked(value.value, value.fits | !cell.valid, {kind, nullptr, name, column.type});
  };

  if (is_string(column.element)) {
    cell.value = span_of(
        column.text, graph_.call(ty::string, "string_in",
                                 {text_of(column.text), element(row), element(row + row.like(1))}));
    return cell;
  }
  if (is_wide_row) {
    const Value first = row.as(ty::u64) * graph_.constant(ty::u64, 2);
    cell.value = graph_.call(ty::wide, "wide", {element(first), element(first + first.like(1))});
  } else {
    cell.value = element(row);
  }

  if (column.dictionary) {
    const Value size = graph_.number(column.words().size(), "words");
    cell.value = in_range({cell.value.as(ty::u32), cell.value.as(ty::u64) < size},
                          Fault::code_outside_dictionary);
    if (column.recoding) {
      const RawView codes = column.recoding->codes.on_device(schedule().queue_for_inputs());
      cell.value =
          graph_.input(ty::u32, codes, "codes")[cell.value].only_if(cell.valid).named(name);
    }
    const std::size_t words = column.dictionary->words().size();
    cell.origin = {.range = KeyRange{0, words - (words != 0 ? 1 : 0)}};
  } else if (column.type.kind() == Kind::decimal) {
    const Exact units = is_wide_row ? Exact{cell.value}
                        : column.element == ColumnType::int32
                            ? Exact{Cell{column.element, cell.value}}
                            : Exact{cell.value.as(ty::i64)};
    cell.value = in_range(units.as(column.type), Fault::too_many_digits);
  } else if (column.type.kind() == Kind::boolean) {
    cell.value = cell.value.as(ty::boolean);
    cell.origin = {.range = KeyRange{0, 1}};
  } else {
    cell.value = cell.value.as(held_as(column.type));
  }
  return cell;
}

Stored Lowering::allocate_for(const Cell& cell, std::size_t rows) {
  Stored column{.type = cell.type,
                .rows = rows,
                .element = cell.type.number(),
                .lanes = is_wide(cell.type) ? 2U : 1U,
                .dictionary = cell.dictionary,
                .text = cell.text,
                .origin = cell.origin,
                .is_checked = true};
  if (cell.type.kind() == Kind::string)
    column.element = cell.dictionary ? ColumnType::int32 : ColumnType::uint64;
  Queue& queue = schedule().queue_for_inputs();
  column.elements = allocate(queue, rows * column.lanes, element_size(column.element));
  if (cell.may_be_null()) {
    const Buffer<std::uint32_t> words{queue, divide_up(rows, 32)};
    clrt::fill(queue, words, ~std::uint32_t{0});
    column.validity.bits = View<const std::uint8_t>{as_units(raw_of(words), 1)};
  }
  return column;
}

void Lowering::store(Glue& glue, const Cell& cell, const Stored& column, Value place,
                     std::string_view name) {
  const Value value = choose(cell.valid, cell.value, cell.value.like(0));
  const bool is_wide_row = column.lanes == 2;
  const ClType type = is_wide_row ? ty::wide : cl_type(column.element);
  const RawView elements =
      is_wide_row ? as_units(column.elements, sizeof(Int128)) : column.elements;
  // Results should not push a table out of the cache.
  glue.line(elements.element_size == 4 ? "EACH_ROW store_once((global uint*)$ + $, as_uint($));"
            : elements.element_size == 8
                ? "EACH_ROW store_once_wide((global ulong*)$ + $, as_ulong($));"
                : "EACH_ROW $[$] = $;",
            graph_.output(type, elements, name), place, value.as(type));
  if (!cell.may_be_null()) return;
  const Value bits = graph_.output(ty::u32, as_units(raw_of(column.validity.bits), 4), "validity");
  glue.line("EACH_ROW if (!$) write_null($, $);", cell.valid.named("valid"), bits, place);
}

}  // namespace clrt::detail
