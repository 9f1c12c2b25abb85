#include "query/join/join_table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "join/table/table_input.hpp"
#include "join/table/table_state.hpp"
#include "query/join/screen.hpp"
#include "query/lower/numbers.hpp"
#include "query/lower/records.hpp"
#include "query/run/collect.hpp"
#include "runtime/base/internals.hpp"

namespace clrt::detail {
namespace {

/// A bitmap takes a bit for each key of the range, and its columns some bytes.
bool is_narrow(const KeyRange& range, std::size_t rows, std::size_t columns) {
  constexpr std::size_t always = std::size_t{1} << 17U;
  constexpr std::size_t most_columns = 16;
  return columns <= most_columns &&
         range.span <
             std::min<std::size_t>(std::max(always, rows * (columns == 0 ? 64 : 5)), INT32_MAX);
}

std::size_t row_bytes(const Relation& relation) {
  const std::vector<std::size_t> bytes = row_bytes_by_array(relation);
  return std::accumulate(bytes.begin(), bytes.end(), std::size_t{0});
}

std::size_t row_bytes(std::span<const Cell> cells) {
  std::size_t bytes = 0;
  for (const Cell& cell : cells) {
    if (cell)
      bytes += is_wide(cell.type) ? 16 : is_span(cell) ? 8 : divide_up(identity_width(cell), 8);
  }
  return bytes;
}

/// Whether rows would go all over a table that is built of them.
bool is_scattered(const Pipeline& rows, const KeyOrder& order, Value key) {
  const Value position = order.position(rows.lowering(), key);
  return can_cluster(rows.cells) && survey(rows, position, rows.graph().truth(true)).jumping > 0.5;
}

}  // namespace

JoinTable::JoinTable(Execution& execution, const Schema& schema, const Producer& side,
                     BuildRequest request)
    : request_(std::move(request)),
      code_(execution, schema, request_.keys, request_.nulls_equal),
      order_{code_.bytes()} {
  for (const std::size_t key : request_.keys)
    request_.columns[key] = request_.columns[key] || !code_.is_exact();

  constexpr std::size_t lookup_bytes_for_row = 32;  // while it is built
  const std::size_t free_before = execution.schedule().free_bytes();
  Collector collector{execution};
  const bool fits = side([&](Pipeline& pipeline) {
    if (build_bitmap(pipeline, schema)) return true;
    is_filtered_ |= pipeline.has_steps();
    JoinKey own = code_.key_of(pipeline.lowering(), pipeline.cells, request_.keys);
    if (!request_.lists_unmatched)
      pipeline.keep(std::exchange(own.may_match, pipeline.graph().truth(true)));
    drop_unneeded(pipeline, request_.columns);
    pipeline.cells.push_back(code_.cell_of(own));
    pipeline.is_ordered = false;
    collector.add(collect(pipeline), pipeline.is_whole);
    const std::size_t held = free_before - std::min(free_before, pipeline.schedule().free_bytes());
    return pipeline.is_whole ||
           held + lookup_bytes_for_row * collector.rows() <= request_.most_bytes;
  });
  if (!fits || bitmap_.size != 0) return;
  rows_ = collector.take();
  build_lookup(execution);
}

/// The rows' last column has their codes.
void JoinTable::build_lookup(Execution& execution) {
  Schedule& schedule = execution.schedule();
  const Context& context = schedule.queue_for_inputs().context();
  const std::size_t cache_bytes = schedule.profile().cache_bytes;
  std::shared_ptr<const Stored> codes = rows_.columns.back();
  const std::size_t arrays = row_bytes_by_array(rows_).size() - 1;
  const bool is_large = rows_.rows * (row_bytes(rows_) + 3 * code_.bytes()) > cache_bytes;
  if (arrays != 0 && is_large && code_.is_exact()) {
    const std::optional<KeyRange> range =
        Layout::needs_no_range(context, rows_.rows, code_.bytes())
            ? find_range(schedule.queue(), codes->elements, false)
            : useful_range(schedule.queue(), codes->elements, false);
    follow(Layout::choose(context, rows_.rows, code_.bytes(), range));
    const Pipeline rows{execution, rows_, {}};
    if (is_scattered(rows, order_, rows.cells.back().value)) {
      rows_ = cluster(rows, order_, rows.cells.back().value, Records::by_type);
      codes = collect({execution, {rows_.rows, {rows_.columns.back()}}, {}}).columns.front();
    }
  }
  rows_.columns.pop_back();
  if (arrays > 1 && arrays <= columns_in_kernel && !is_large && rows_.rows > cache_bytes / 256) {
    const Pipeline rows{execution, rows_, {}};
    const Records records{rows.lowering(), rows.cells, rows_.rows, Records::by_type};
    rows.run({"pack_rows", [&](Glue& glue) { records.store(glue, rows.row()); }});
    rows_ = records.relation();
  }

  schedule.note("wait for a lookup table of ", rows_.rows, " rows");
  lookup_ = std::make_shared<LookupTable>(schedule.queue(), column_of_codes(*codes));
  const std::optional<KeyIndex>& index = state_of(*lookup_).index();
  if (!index) return;
  follow(index->layout());
  order_.bytes = index_bytes() + rows_.rows * row_bytes(rows_);
  passes_cache_ = order_.bytes > 2 * cache_bytes;
  if (!order_.range || passes_cache_) codes_ = codes;
}

void JoinTable::follow(const Layout& layout) {
  const Layout::Shape& shape = layout.shape;
  order_ = {code_.bytes(), {}, shape.origin};
  if (layout.direct())
    order_.range = KeyRange{shape.origin, std::uint64_t{shape.slices} * shape.slice_size - 1};
}

bool JoinTable::build_bitmap(Pipeline& pipeline, const Schema& schema) {
  const std::size_t key = request_.keys.front();
  if (!pipeline.is_whole || request_.keys.size() != 1 || request_.lists_unmatched ||
      request_.nulls_equal || !code_.is_exact())
    return false;
  Schedule& schedule = pipeline.schedule();
  const auto columns = static_cast<std::size_t>(std::ranges::count(request_.columns, true));
  const std::optional<KeyRange> range = schedule.range_of(pipeline.cells[key].origin);
  if (!range || !is_narrow(*range, pipeline.rows(), columns)) return false;
  if (!request_.only_existence && !schedule.is_unique(pipeline.cells[key].origin)) return false;

  order_.range = range;
  const std::size_t slots = range->span + 2;
  bitmap_ = schedule.zeros(divide_up(slots, 32), sizeof(std::uint32_t));
  Needs read = request_.columns;
  read[key] = true;
  drop_unneeded(pipeline, read);
  const std::size_t most_cached = 2 * schedule.profile().cache_bytes;
  const bool clusters = columns != 0 && slots * row_bytes(pipeline.cells) > 2 * most_cached &&
                        is_scattered(pipeline, order_, pipeline.cells[key].value);
  Pipeline rows =
      clusters ? in_own_order(pipeline, schema, request_.keys, Records::by_type) : pipeline;

  const Cell own = rows.cells[key];
  drop_unneeded(rows, request_.columns);
  const Records records{rows.lowering(), rows.cells, slots, Records::by_range};
  rows_ = records.relation();
  order_.bytes = index_bytes() + slots * row_bytes(rows_);
  passes_cache_ = order_.bytes > most_cached;

  rows.lowering().include("join/table/bitmap.cl");
  const Value size = rows.graph().number(static_cast<std::uint32_t>(range->span + 1), "size");
  const Value slot = slot_of({{own}, {}, own.valid}, size);
  rows.describe("build ", schedule.explains() ? layout() : "");
  rows.run({"build_bitmap", [&](Glue& glue) {
              glue.line("KEEP($);", slot < size);
              records.store(glue, slot);
              glue.line("EACH_ROW bitmap_insert($, $);",
                        rows.graph().output(ty::u32, bitmap_, "bitmap"), slot);
            }});
  return true;
}

std::size_t JoinTable::index_bytes() const {
  if (!lookup_) return bitmap_.size * bitmap_.element_size;
  return state_of(*lookup_).index()->layout().bytes();
}

Value JoinTable::ordered_by(const JoinKey& key) const {
  return bitmap_.size != 0 ? key.keys.front().value : key.code;
}

/// Even in the cache a search costs far more than a screen: on a CPU, a mispredicted branch or two.
/// Most searches may fail where the table is far smaller than the probe, above all behind a filter.
bool JoinTable::is_worth_screening(const Pipeline& left) const {
  constexpr std::size_t most_rows = std::size_t{1} << 18U;
  return (is_filtered_ || left.schedule().profile().cpu_shaped()) && rows_.rows <= most_rows &&
         left.rows() >= 16 * std::max<std::size_t>(rows_.rows, 4096);
}

/// Costs are in bytes that stream through memory.
JoinTable::Way JoinTable::way_for(const Pipeline& left, std::span<const std::size_t> keys,
                                  bool drops_unmatched) const {
  constexpr double miss_bytes = 64;
  const Profile& profile = left.schedule().profile();
  const bool may_screen = drops_unmatched && codes_ && Screen::can_hold(profile, rows_.rows);
  if (!passes_cache_) return may_screen && is_worth_screening(left) ? screened : as_they_come;
  const auto bytes = static_cast<double>(order_.bytes);
  if (static_cast<double>(left.rows()) * miss_bytes < bytes) return as_they_come;

  Pipeline trial = left;
  const JoinKey key = code_.key_of(trial.lowering(), trial.cells, keys);
  const Value found = find(trial, key).second;
  const Survey seen = survey(trial, order_.position(trial.lowering(), ordered_by(key)), found);
  const bool index_misses = index_bytes() > 2 * profile.cache_bytes;
  const double misses =
      seen.jumping * ((index_misses ? 1 : 0) +
                      seen.matched * static_cast<double>(row_bytes_by_array(rows_).size()));
  // Rows are read and written once more, or twice if tests have to thin them out first.
  const auto moved = static_cast<double>(row_bytes(left.cells) * (left.has_steps() ? 4 : 2));
  const double saved = seen.rows * misses * miss_bytes - bytes;
  if (saved <= 0) return as_they_come;
  if (code_.is_exact() && can_cluster(left.cells) && seen.matched > 0.25 &&
      saved > seen.rows * moved)
    return carrying;
  if (may_screen && index_misses && seen.matched <= 0.25) return screened;
  // A LookupTable partitions the codes alone.
  return lookup_ && index_misses && has_single_matches(false) ? gathering_late : as_they_come;
}

Pipeline JoinTable::in_own_order(const Pipeline& rows, const Schema& schema,
                                 std::span<const std::size_t> keys, Records::Widths widths) const {
  Execution& execution = rows.lowering().execution();
  Pipeline passed = rows;
  passed.is_ordered = false;
  if (rows.has_steps()) passed = {execution, collect(passed), schema};
  const JoinKey key = code_.key_of(passed.lowering(), passed.cells, keys);
  Pipeline ordered{execution, cluster(passed, order_, ordered_by(key), widths), schema};
  ordered.is_whole = rows.is_whole;
  ordered.is_ordered = false;
  ordered.is_clustered = true;
  return ordered;
}

bool JoinTable::serves(const BuildRequest& request) const {
  return request.keys == request_.keys && request.nulls_equal == request_.nulls_equal &&
         !request.lists_unmatched;
}

bool JoinTable::has_single_matches(bool only_existence) const {
  return !lookup_ || !state_of(*lookup_).grouped() || (only_existence && code_.is_exact());
}

std::string JoinTable::layout() const {
  if (lookup_) {
    const std::optional<KeyIndex>& index = state_of(*lookup_).index();
    return concat(index && index->layout().direct() ? "a direct" : "a hashed", " table of ",
                  lookup_->distinct_keys(), " keys in ", rows_.rows, " rows");
  }
  std::string text = concat("a bitmap of ", order_.range->span + 1, " keys");
  for (const std::size_t bytes : row_bytes_by_array(rows_))
    text += concat(", an array of ", 8 * bytes, " bits");
  return text;
}

Value JoinTable::slot_of(const JoinKey& probe, Value size) const {
  const Cell& key = probe.keys.front();
  Graph& graph = key.graph();
  const Value slot = graph.call(ty::u32, "bitmap_slot",
                                {key.value, graph.number(order_.range->lowest, "lowest_key"), size,
                                 graph.constant(ty::i32, code_.bytes())});
  return choose(probe.may_match, slot, size).named("slot");
}

std::pair<Value, Value> JoinTable::find(Pipeline& pipeline, const JoinKey& probe) const {
  Graph& graph = pipeline.graph();
  if (!lookup_) {
    pipeline.lowering().include("join/table/bitmap.cl");
    const Value slot =
        slot_of(probe, graph.number(static_cast<std::uint32_t>(order_.range->span + 1), "size"));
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

Value JoinTable::keep(Pipeline& pipeline, const JoinKey& probe, bool wanted) const {
  if (lookup_) {
    const auto [entry, found] = find(pipeline, probe);
    pipeline.keep(wanted ? found : !found);
    return entry;
  }
  Graph& graph = pipeline.graph();
  pipeline.lowering().include("join/table/bitmap.cl");
  const Value size = graph.number(static_cast<std::uint32_t>(order_.range->span + 1), "size");
  const Value slot = slot_of(probe, size);
  pipeline.keep_bit(graph.input(ty::u32, bitmap_, "bitmap"), order_.range->span + 1, size, slot,
                    wanted);
  return slot;
}

Value JoinTable::keys_agree(Lowering& lowering, std::span<const Cell> keys,
                            std::span<const Cell> row) const {
  Value agree = lowering.graph().truth(true);
  for (std::size_t i = 0; i < keys.size() && !code_.is_exact(); ++i) {
    const Cell& other = row[request_.keys[i]];
    agree = agree & choose(keys[i].valid & other.valid, lowering.are_equal(keys[i], other),
                           (!keys[i].valid) & !other.valid);
  }
  return agree;
}

}  // namespace clrt::detail
