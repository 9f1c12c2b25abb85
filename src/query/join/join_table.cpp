#include "query/join/join_table.hpp"

#include <algorithm>
#include <bit>

#include "join/table/table_input.hpp"
#include "join/table/table_state.hpp"
#include "query/lower/numbers.hpp"
#include "query/run/collect.hpp"
#include "runtime/base/internals.hpp"

namespace clrt::detail {
namespace {

/// Their screen stays in the cache.
constexpr std::size_t most_screened_rows = std::size_t{1} << 18U;

/// The bits of a key of this type in a code. More than 64 if it has none.
std::size_t width_of(const Type& type) {
  return type.kind() == Kind::string || is_wide(type) ? 65 : identity_width(Cell{type});
}

/// A bitmap takes a bit for each key of the range, and its columns some bytes.
bool is_narrow(const KeyRange& range, std::size_t rows, std::size_t columns) {
  constexpr std::size_t always = std::size_t{1} << 17U;
  constexpr std::size_t most_columns = 16;
  return columns <= most_columns &&
         range.span <
             std::min<std::size_t>(std::max(always, rows * (columns == 0 ? 64 : 5)), INT32_MAX);
}

}  // namespace

Column column_of_codes(const Stored& codes) {
  return {codes.element, codes.elements, {}, codes.validity};
}

Cell cell_of_code(const JoinTable::Probe& probe) {
  return {probe.code.type() == ty::u32 ? ColumnType::uint32 : ColumnType::uint64, probe.code,
          probe.may_match};
}

JoinTable::JoinTable(Execution& execution, const Plan& side, BuildRequest request)
    : request_(std::move(request)),
      seed_(table_policy(execution.schedule().queue_for_inputs().context()).seed) {
  for (const std::size_t key : request_.keys) {
    key_types_.push_back(side.schema[key].type);
    code_bits_ += width_of(key_types_.back()) + (request_.nulls_equal ? 1 : 0);
  }
  for (const std::size_t key : request_.keys)
    request_.columns[key] = request_.columns[key] || !is_exact();

  Collector collector{execution};
  execution.produce(side, [&](Pipeline& pipeline) {
    if (build_bitmap(pipeline)) return true;
    Probe own = probe_for(pipeline.lowering(), pipeline.cells, request_.keys);
    if (!request_.lists_unmatched)
      pipeline.keep(std::exchange(own.may_match, pipeline.graph().truth(true)));
    drop_unneeded(pipeline, request_.columns);
    pipeline.cells.push_back(cell_of_code(own));
    pipeline.is_ordered = false;
    collector.add(collect(pipeline), pipeline.is_whole);
    return true;
  });
  if (bitmap_.size != 0) return;
  rows_ = collector.take();
  execution.schedule().note("wait for a lookup table of ", rows_.rows, " rows");
  lookup_ = std::make_shared<LookupTable>(execution.schedule().queue(),
                                          column_of_codes(*rows_.columns.back()));
  const std::optional<KeyIndex>& index = state_of(*lookup_).index();
  if (execution.schedule().profile().cpu_shaped() && index && !index->layout().direct() &&
      rows_.rows <= most_screened_rows)
    codes_ = rows_.columns.back();
  rows_.columns.pop_back();
}

bool JoinTable::build_bitmap(Pipeline& pipeline) {
  const Cell key = pipeline.cells[request_.keys.front()];
  if (!pipeline.is_whole || request_.keys.size() != 1 || request_.lists_unmatched ||
      request_.nulls_equal || !is_exact())
    return false;
  Schedule& schedule = pipeline.schedule();
  const auto columns = static_cast<std::size_t>(std::ranges::count(request_.columns, true));
  const std::optional<KeyRange> range = schedule.range_of(key.origin);
  if (!range || !is_narrow(*range, pipeline.rows(), columns)) return false;
  if (!request_.only_existence && !schedule.is_unique(key.origin)) return false;

  range_ = *range;
  rows_ = {range_.span + 2, decltype(Relation::columns)(request_.columns.size())};
  bitmap_ = schedule.zeros(divide_up(rows_.rows, 32), sizeof(std::uint32_t));
  Lowering& lowering = pipeline.lowering();
  lowering.include("join/table/bitmap.cl");
  for (std::size_t i = 0; i < request_.columns.size(); ++i) {
    if (!request_.columns[i]) continue;
    const Cell& cell = pipeline.cells[i];
    const auto values = cell.dictionary ? KeyRange{0, cell.dictionary->words().size()}
                                        : schedule.range_of(cell.origin);
    rows_.columns[i] =
        std::make_shared<const Stored>(lowering.allocate_for(cell, rows_.rows, values));
  }

  const Value size = pipeline.graph().number(static_cast<std::uint32_t>(range_.span + 1), "size");
  const Value slot = slot_of({{key}, {}, key.valid}, size);
  pipeline.describe("build ", schedule.explains() ? layout() : "");
  pipeline.run({"build_bitmap", [&](Glue& glue) {
                  glue.line("KEEP($);", slot < size);
                  for (std::size_t i = 0; i < rows_.columns.size(); ++i) {
                    if (rows_.columns[i])
                      lowering.store(glue, pipeline.cells[i], *rows_.columns[i], slot, "payload");
                  }
                  glue.line("EACH_ROW bitmap_insert($, $);",
                            pipeline.graph().output(ty::u32, bitmap_, "bitmap"), slot);
                }});
  return true;
}

bool JoinTable::serves(const BuildRequest& request) const {
  return request.keys == request_.keys && request.nulls_equal == request_.nulls_equal &&
         !request.lists_unmatched;
}

bool JoinTable::has_single_matches(bool only_existence) const {
  return !lookup_ || !state_of(*lookup_).grouped() || (only_existence && is_exact());
}

std::string JoinTable::layout() const {
  if (lookup_) {
    const std::optional<KeyIndex>& index = state_of(*lookup_).index();
    return concat(index && index->layout().direct() ? "a direct" : "a hashed", " table of ",
                  lookup_->distinct_keys(), " keys in ", rows_.rows, " rows");
  }
  std::string text = concat("a bitmap of ", range_.span + 1, " keys");
  for (const auto& column : rows_.columns) {
    if (column)
      text += concat(", an array of ", 8 * column->lanes * element_size(column->element), " bits");
  }
  return text;
}

JoinTable::Probe JoinTable::probe_for(Lowering& lowering, std::span<const Cell> cells,
                                      std::span<const std::size_t> keys) const {
  Probe probe{.may_match = lowering.graph().truth(true)};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    auto [key, fits] = lowering.exactly_as(cells[keys[i]], key_types_[i]);
    probe.may_match = probe.may_match & (request_.nulls_equal ? fits : fits & key.valid);
    probe.keys.push_back(std::move(key));
  }
  if (bitmap_.size == 0) probe.code = code_of(lowering, probe.keys);
  return probe;
}

Value JoinTable::code_of(Lowering& lowering, std::span<const Cell> keys) const {
  Graph& graph = lowering.graph();
  Value code = is_exact() ? graph.constant(ty::u64, 0) : graph.number(seed_, "seed");
  const auto mix = [&](Value bits) {
    return graph.call(ty::u64, "stir", {code + bits.as(ty::u64)});
  };
  std::size_t shift = 0;
  for (const Cell& key : keys) {
    // Where a null matches nothing, what lies under it does no harm.
    const Value valid = request_.nulls_equal ? key.valid : graph.truth(true);
    if (is_exact()) {
      const std::size_t width = width_of(key.type);
      code = code | choose(valid, identity_bits(key), code.like(std::uint64_t{1} << width % 64))
                        << code.like(shift);
      shift += width + (request_.nulls_equal ? 1 : 0);
    } else if (key.type.kind() == Kind::string) {
      code = choose(valid, graph.call(ty::u64, "string_digest", {lowering.string_of(key), code}),
                    mix(code.like(1)));
    } else {
      const Value bits = is_wide(key.type) ? mix(graph.call(ty::i64, "wide_high", {key.value})) +
                                                 Exact{key}.as_long().as(ty::u64)
                                           : identity_bits(key);
      code = mix(choose(valid, bits, code));
    }
  }
  return code.as(code_bits_ <= 32 ? ty::u32 : ty::u64).named("code");
}

Value JoinTable::slot_of(const Probe& probe, Value size) const {
  const Cell& key = probe.keys.front();
  Graph& graph = key.graph();
  const Value slot = graph.call(ty::u32, "bitmap_slot",
                                {key.value, graph.number(range_.lowest, "lowest_key"), size,
                                 graph.constant(ty::i32, width_of(key.type) <= 32 ? 4 : 8)});
  return choose(probe.may_match, slot, size).named("slot");
}

std::pair<Value, Value> JoinTable::find(Pipeline& pipeline, const Probe& probe) const {
  Graph& graph = pipeline.graph();
  if (!lookup_) {
    pipeline.lowering().include("join/table/bitmap.cl");
    const Value slot =
        slot_of(probe, graph.number(static_cast<std::uint32_t>(range_.span + 1), "size"));
    return {slot, bit_of(graph.input(ty::u32, bitmap_, "bitmap"), slot)};
  }
  const std::optional<KeyIndex>& index = state_of(*lookup_).index();
  if (!index) return {pipeline.row(), graph.truth(false)};
  for (const std::string_view file : TableInput::files) pipeline.lowering().include(file);
  Value entry = TableInput{graph, index->layout(), raw_of(index->table())}.find(probe.code);
  // What is the same for all rows is computed before any test, but no_row must not be read.
  if (!graph[entry.id()].varies) entry = entry.only_if(graph.variable(ty::boolean, "true"));
  return {entry, probe.may_match & (entry != entry.like(no_row))};
}

/// On a CPU a search costs a mispredicted branch or two. Where the table is far smaller than the
/// probe, most searches may fail. A bitmap of the codes' hashes turns those away without a branch.
void JoinTable::screen(Pipeline& pipeline, Value code) const {
  const auto bits = static_cast<std::uint32_t>(std::bit_ceil(32 * rows_.rows));
  const RawView words = pipeline.schedule().zeros(bits / 32, sizeof(std::uint32_t));
  const auto slot_in = [&](const Pipeline& rows, Value own) {
    Graph& graph = rows.graph();
    rows.lowering().include("join/table/bitmap.cl");
    const Value hash = graph.call(ty::u64, "stir", {own.as(ty::u64)}).as(ty::u32);
    return (hash & graph.number(bits - 1, "last_bit")).named("slot");
  };
  const Pipeline codes{pipeline.lowering().execution(), {rows_.rows, {codes_}}, {}};
  const Value slot = slot_in(codes, codes.cells.front().value);
  codes.run({"build_screen", [&](Glue& glue) {
               glue.line("EACH_ROW bitmap_insert($, $);",
                         codes.graph().output(ty::u32, words, "screen"), slot);
             }});
  pipeline.describe("screen with ", bits, " bits");
  pipeline.keep(bit_of(pipeline.graph().input(ty::u32, words, "screen"), slot_in(pipeline, code)));
}

Value JoinTable::keep(Pipeline& pipeline, const Probe& probe, bool wanted) const {
  if (lookup_) {
    if (wanted && codes_ && pipeline.rows() >= 16 * std::max<std::size_t>(rows_.rows, 4096))
      screen(pipeline, probe.code);
    const auto [entry, found] = find(pipeline, probe);
    pipeline.keep(wanted ? found : !found);
    return entry;
  }
  Graph& graph = pipeline.graph();
  pipeline.lowering().include("join/table/bitmap.cl");
  const Value size = graph.number(static_cast<std::uint32_t>(range_.span + 1), "size");
  const Value slot = slot_of(probe, size);
  pipeline.keep_bit(graph.input(ty::u32, bitmap_, "bitmap"), range_.span + 1, size, slot, wanted);
  return slot;
}

Value JoinTable::keys_agree(Lowering& lowering, std::span<const Cell> keys,
                            std::span<const Cell> row) const {
  Value agree = lowering.graph().truth(true);
  for (std::size_t i = 0; i < keys.size() && !is_exact(); ++i) {
    const Cell& other = row[request_.keys[i]];
    agree = agree & choose(keys[i].valid & other.valid, lowering.are_equal(keys[i], other),
                           (!keys[i].valid) & !other.valid);
  }
  return agree;
}

}  // namespace clrt::detail
