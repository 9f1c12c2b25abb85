#include "query/run/sort_codes.hpp"

#include <bit>

#include "clrt/primitives/gather.hpp"
#include "primitives/sort.hpp"
#include "query/lower/numbers.hpp"
#include "query/run/collect.hpp"

namespace clrt::detail {
namespace {

/// A ulong that is at most `highest`.
struct SortCode {
  Value value;
  std::uint64_t highest;
};

/// Codes that ascend as the cell's values do, the more significant first.
std::vector<SortCode> codes_of(Lowering& lowering, const Cell& cell) {
  Graph& graph = lowering.graph();
  if (cell.type.kind() == Kind::null) return {};
  if (cell.dictionary) return {{cell.value.as(ty::u64), cell.dictionary->words().size()}};
  if (is_wide(cell.type)) {
    const Value high = graph.call(ty::i64, "wide_high", {cell.value}).as(ty::u64);
    return {{high ^ high.like(std::uint64_t{1} << 63U), UINT64_MAX},
            {Exact{cell}.as_long().as(ty::u64), UINT64_MAX}};
  }
  const std::size_t width = identity_width(cell);
  KeyRange range{0, UINT64_MAX >> (64 - width)};
  if (cell.type.kind() == Kind::floating) {
    lowering.include("aggregate/order.cl");
    const Value bytes = graph.constant(ty::u32, width / 8);
    return {{graph.call(ty::u64, "float_rank", {identity_bits(cell), bytes}), range.span}};
  }
  if (is_signed_integer(cell.type.number())) range.lowest = UINT64_MAX << (width - 1);
  if (width > 8) range = lowering.schedule().range_of(cell.origin).value_or(range);
  return {{cell.value.as(ty::u64) - graph.number(range.lowest, "lowest"), range.span}};
}

/// Appends a code to the last word, or starts another.
void pack(std::vector<SortCode>& words, const SortCode& code) {
  const auto bits = static_cast<unsigned>(std::bit_width(code.highest | 1U));
  if (words.empty() || std::bit_width(words.back().highest | 1U) + bits > 64) {
    return words.push_back(code);
  }
  SortCode& word = words.back();
  const Value shift = code.value.graph().number(std::uint64_t{bits}, "bits");
  word = {word.value << shift | code.value, word.highest << bits | code.highest};
}

}  // namespace

std::optional<View<const RowId>> order_by_codes(Execution& execution, const Relation& rows,
                                                const Plan& plan, std::size_t keep) {
  Pipeline pipeline{execution, rows, plan.schema};
  std::vector<SortCode> words;
  for (const SortStep::Key& key : std::get<SortStep>(plan.step).keys) {
    const Cell& cell = pipeline.cells[key.column];
    if (is_span(cell)) return {};
    if (cell.may_be_null())
      pack(words, {(key.nulls_first ? cell.valid : !cell.valid).as(ty::u64), 1});
    for (auto [value, highest] : codes_of(pipeline.lowering(), cell)) {
      if (key.descending) value = pipeline.graph().number(highest, "highest") - value;
      pack(words, {choose(cell.valid, value, value.like(0)), highest});
    }
  }
  if (keep < rows.rows && words.size() > 1) return {};

  pipeline.cells.clear();
  for (const auto& [value, highest] : words) {
    const ColumnType type = highest <= UINT32_MAX ? ColumnType::uint32 : ColumnType::uint64;
    pipeline.cells.push_back({type, value.as(cl_type(type)), pipeline.graph().truth(true)});
  }
  pipeline.describe("code the keys in ", words.size(), words.size() == 1 ? " word" : " words");
  const Relation codes = collect(pipeline);
  execution.schedule().note("radix sort of ", rows.rows, " rows, which keeps ", keep);

  // The sort is stable, so it takes the least significant word first.
  Queue& queue = execution.schedule().queue();
  Buffer<RowId> order;
  for (std::size_t word = words.size(); word-- != 0;) {
    const RawView& keys = codes.columns[word]->elements;
    order = rows_by_key(queue, order.empty() ? keys : gather(queue, keys, order),
                        {0, words[word].highest}, keep, order);
  }
  return order;
}

}  // namespace clrt::detail
