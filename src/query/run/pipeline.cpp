#include "query/run/pipeline.hpp"

#include <algorithm>
#include <array>

namespace clrt::detail {
namespace {

/// The rows of a work-item's whole tile, in a GPU's shape.
constexpr std::size_t deepest_tile = 32;
constexpr std::size_t small_bitmap_bytes = 16 * kib;
constexpr std::size_t large_bitmap_bytes = 128 * kib;

/// Whether a sieve can afford to repeat it for every row of a tile. It spends from `budget`.
bool is_cheap(const Graph& graph, std::uint32_t id, int& budget) {
  constexpr std::array<std::string_view, 8> cheap_calls{
      "bit_at", "bitmap_slot", "bitmap_find", "check", "min", "screen_bits", "screen_word", "stir"};
  const Node& node = graph[id];
  if (node.is_leaf() || !node.varies) return true;
  if (--budget < 0 ||
      (node.form == Node::call && std::ranges::count(cheap_calls, node.symbol) == 0))
    return false;
  return std::ranges::all_of(graph.operands(node), [&](std::uint32_t operand) {
    return is_cheap(graph, operand, budget);
  });
}

bool is_cheap(Value test) {
  int budget = 40;
  return is_cheap(test.graph(), test.id(), budget);
}

/// The rows that a work-item has in flight. Each takes registers on a GPU, and stack on a CPU.
std::size_t batch_for(const Profile& profile, const Graph& graph, std::size_t sink_bytes) {
  constexpr std::size_t large_graph = 600;
  if (profile.cpu_shaped()) return graph.size() > large_graph ? 64 : 1024;
  if (graph.size() > large_graph || profile.ptx == 0) return graph.size() > large_graph ? 1 : 2;
  return sink_bytes > 32 * kib ? 2 : 4;  // few such groups fit, so none may be lost to registers
}

struct Grid {
  std::size_t groups;
  std::size_t depth;
};

Grid grid_for(const Profile& profile, std::size_t rows, std::size_t group_size, std::size_t batch,
              std::size_t local_bytes, bool is_clustered) {
  if (profile.cpu_shaped()) {
    constexpr std::size_t fewest_rows = 16'384;
    const std::size_t groups = std::min(divide_up(rows, fewest_rows), 4 * profile.compute_units);
    return {groups, divide_up(divide_up(rows, batch), groups)};
  }
  // Few rows are spread thinly, so that no work-item waits for memory more often than it must.
  // So are clustered ones, so that all those in flight use one window of the memory.
  constexpr std::size_t items_in_unit = 2048;
  const bool are_many = rows >= profile.compute_units * items_in_unit / 4 * deepest_tile;
  const std::size_t depth = are_many && !is_clustered ? deepest_tile : batch;
  const std::size_t tiles =
      round_up(divide_up(rows, group_size * depth), divide_up(deepest_tile, group_size));
  if (local_bytes == 0) return {tiles, depth};
  // A group with local memory has work of its own at each end, so there are few, and they stride.
  const std::size_t resident =
      std::clamp<std::size_t>(profile.local_bytes / local_bytes, 1, items_in_unit / group_size);
  const std::size_t waves = local_bytes >= large_bitmap_bytes ? 1 : 2;
  return {std::min(tiles, deepest_tile / std::min(group_size, deepest_tile) *
                              profile.compute_units * resident * waves),
          depth};
}

}  // namespace

Value bit_of(Value bitmap, Value slot) {
  return slot.graph().call(ty::boolean, "bitmap_find",
                           {bitmap[slot >> slot.like(5)].named("word"), slot});
}

Pipeline::Pipeline(Execution& execution, std::size_t rows, std::string_view source)
    : lowering_(std::make_shared<Lowering>(execution)),
      rows_(rows),
      row_(graph().batch_variable(ty::u32, "row")) {
  describe("scan ", rows, ' ', source);
}

Pipeline::Pipeline(Execution& execution, const Relation& relation, const Schema& names)
    : Pipeline(execution, relation.rows, "rows") {
  cells.resize(relation.columns.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!relation.columns[i]) continue;
    cells[i] = lowering_->load(*relation.columns[i], row_,
                               i < names.size() ? std::string_view{names[i].name} : "column");
    if (!relation.columns[i]->packing) cells[i].stored = relation.columns[i];
  }
}

Pipeline Pipeline::slice(std::size_t first, std::size_t count) const {
  Pipeline part = *this;
  part.first_ += first;
  part.rows_ = count;
  part.is_whole &= count == rows_;
  return part;
}

void Pipeline::add_row(const Relation& relation, const Schema& names, Value row, Value exists) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    Cell& cell = cells.emplace_back();
    if (relation.columns[i])
      cell = lowering_->load(*relation.columns[i], row, names[i].name, exists);
    cell.origin.uniqueness = Origin::may_repeat;
  }
}

void Pipeline::leave_cache_to(std::size_t table_bytes) const {
  if (table_bytes > schedule().profile().cache_bytes / 2) row_.mark_as_scanning();
}

void Pipeline::keep(Value test) {
  if (!test.is_true()) steps_.push_back({test});
}

void Pipeline::keep_bit(Value words, std::size_t bits, Value size, Value slot, bool wanted) {
  const auto test_in = [&](Value array) {
    return wanted ? bit_of(array, slot) : !bit_of(array, slot);
  };
  const Profile& profile = schedule().profile();
  const std::size_t bytes =
      bits / 8 + 4 <= small_bitmap_bytes ? small_bitmap_bytes : large_bitmap_bytes;
  if (steps_.empty() && !profile.cpu_shaped() && bits / 8 + 4 <= bytes &&
      bytes + 16 * kib <= profile.local_bytes && is_cheap(test_in(words))) {
    const Value copy = graph().local_array(ty::u32, bytes / 4, "bitmap_copy");
    staged_ = {test_in(copy), graph().call(ty::nothing, "copy_bitmap", {words, size, copy}), bytes};
  }
  keep(!staged_.test.empty() && steps_.empty() ? staged_.test : test_in(words));
}

void Pipeline::mark(const RawView& marks, Value index, Value condition) {
  steps_.push_back({condition, graph().output(ty::u8, marks, "marks")[index]});
}

Pipeline Pipeline::expecting_every_row() const {
  Pipeline hopeful = *this;
  for (Step& step : hopeful.steps_) {
    if (step.mark.empty())
      step.test =
          graph().call(ty::boolean, "expect", {step.test, graph().variable(ty::u32, "&fault")});
  }
  return hopeful;
}

Pipeline Pipeline::at_rows(const View<const RowId>& list) const {
  Pipeline listed = *this;
  listed.steps_.clear();
  listed.staged_ = {};
  listed.description_.clear();
  listed.describe("take ", list.size(), " listed rows");
  listed.place_ = graph().batch_variable(ty::u32, "place");
  listed.list_ = graph().input(ty::u32, raw_of(list), "list")[listed.place_] +
                 graph().number(static_cast<std::uint32_t>(first_), "first");
  listed.first_ = 0;
  listed.rows_ = list.size();
  for (Cell& cell : listed.cells) cell.stored.reset();
  return listed;
}

Pipeline Pipeline::at_stretches(std::size_t stretches, std::size_t length) const {
  const auto number = [&](std::size_t value, std::string_view name) {
    return graph().number(static_cast<std::uint32_t>(value), name);
  };
  Pipeline some = *this;
  some.describe("take ", stretches * length, " of them");
  some.place_ = graph().batch_variable(ty::u32, "place");
  const Value each = number(length, "length");
  some.list_ = some.place_ / each * number(rows_ / stretches, "stride") + some.place_ % each +
               number(first_, "first");
  some.first_ = 0;
  some.rows_ = stretches * length;
  return some;
}

std::size_t Pipeline::group_size() const noexcept {
  const Profile& profile = schedule().profile();
  return staged_.bytes == large_bitmap_bytes ? profile.largest_group : profile.group_size;
}

std::size_t Pipeline::free_local_bytes() const noexcept {
  return schedule().profile().local_bytes - staged_.bytes - 1 * kib;
}

void Pipeline::write_steps(Glue& glue, Value depth, bool sieved) const {
  Graph& nodes = graph();
  glue.block("EACH_TILE($, $, $, $)", nodes.number(first_, "first_row"),
             nodes.number(first_ + rows_, "end_row"), depth, nodes.truth(sieved));
  if (sieved) {
    glue.block("if (tile.is_whole) SIEVE");
    glue.line("PASS_IF($);", steps_.front().test);
    glue.end();
  }
  glue.batch("EACH_BATCH");
  if (!list_.empty()) {
    glue.line("ROW_ARRAY(uint, place);");
    glue.line("EACH_ROW place[i] = row[i];");
    glue.line("EACH_ROW row[i] = $;", list_);
  }
  for (const Step& step : steps_) {
    const bool is_sieves = sieved && &step == &steps_.front();
    if (is_sieves) glue.block("if (!tile.is_whole)");
    if (!step.mark.empty()) {
      glue.line("EACH_ROW if ($) $ = 1;", step.test, step.mark);
    } else {
      glue.line("KEEP($);", step.test);
    }
    if (is_sieves) glue.end();
  }
}

void Pipeline::run(const Sink& sink) const {
  schedule().note("kernel ", sink.name, description_);
  if (rows_ == 0) return;
  const Profile& profile = schedule().profile();
  const bool sieved = list_.empty() && !steps_.empty() && steps_.front().mark.empty() &&
                      is_cheap(steps_.front().test);
  const std::size_t batch = batch_for(profile, graph(), sink.local_bytes);
  const std::size_t local_bytes = staged_.bytes + sink.local_bytes;
  const Grid grid = grid_for(profile, rows_, group_size(), batch, local_bytes, is_clustered);

  Glue glue{graph()};
  glue.kernel(sink.name, group_size());
  glue.line("enum { BATCH = $ };", graph().constant(ty::i32, batch));
  glue.line("uint fault = 0;");
  if (group_size() == 1) glue.line("AS_ONE_ITEM;");
  if (!staged_.copying.empty()) glue.line("$;", staged_.copying);
  if (sink.before) sink.before(glue);
  if (local_bytes != 0) glue.line("group_barrier();  // local memory is ready");
  write_steps(glue, graph().number(static_cast<std::uint32_t>(grid.depth), "depth"), sieved);
  if (sink.each_batch) sink.each_batch(glue);
  glue.end();
  glue.end();
  glue.line("report_fault($, fault);", graph().output(ty::u32, schedule().status(), "status"));
  if (sink.after) sink.after(glue);
  glue.end();
  lowering_->add_includes(glue);
  schedule().add({lowering_,
                  std::move(glue),
                  {},
                  sink.name,
                  [groups = grid.groups](Queue& queue, const LibraryKernel& kernel, const Module&) {
                    kernel(queue, groups);
                  }});
}

}  // namespace clrt::detail
