#include <algorithm>
#include <array>
#include <bit>

#include "query/run/collect.hpp"
#include "query/run/sort_codes.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t sorted_tile = 2048;  // as in primitives/merge_sort.cl
/// Up to here a merge sort takes fewer launches than a radix sort, and no wait.
constexpr std::size_t most_compared = 16 * sorted_tile;

/// Whether row `one` comes before row `other`. Each key decides only if those before it are equal.
Glue comparison_of(Lowering& lowering, const Relation& rows, const Plan& plan) {
  Graph& graph = lowering.graph();
  Glue glue{graph};
  glue.function("bool is_before(Inputs in, uint one, uint other)");
  glue.line("uint fault = 0;  // the kernel that writes the rows reports it");
  for (const SortStep::Key& key : std::get<SortStep>(plan.step).keys) {
    const auto load = [&](std::string_view row) {
      return lowering.load(*rows.columns[key.column], graph.variable(ty::u32, row),
                           plan.schema[key.column].name);
    };
    const Cell a = load("one");
    const Cell b = load("other");
    if (a.may_be_null())
      glue.line("if ($) return $;", a.valid != b.valid, key.nulls_first ? b.valid : a.valid);
    glue.line("if ($) return $;", a.valid & !lowering.are_equal(a, b),
              key.descending ? lowering.is_less(b, a) : lowering.is_less(a, b));
  }
  glue.line("return false;");
  glue.end();
  lowering.add_includes(glue);
  return glue;
}

/// The first `keep` rows in order, by a merge sort.
View<const RowId> order_by_comparing(Execution& execution, const Relation& rows, const Plan& plan,
                                     std::size_t keep) {
  Schedule& schedule = execution.schedule();
  const std::size_t size = rows.rows;
  const std::size_t tiles = divide_up(size, sorted_tile);
  const std::size_t group_size = schedule.profile().group_size;
  const std::size_t share = schedule.profile().cpu_shaped() ? 16'384 : 8;
  std::array<View<RowId>, 2> runs{Buffer<RowId>{schedule.queue_for_inputs(), size},
                                  Buffer<RowId>{schedule.queue_for_inputs(), tiles > 1 ? size : 0}};
  auto launch = [=](Queue& queue, const LibraryKernel& sort_tiles, const Module& module) mutable {
    // The last pass must end in the first buffer.
    if (std::bit_width(tiles - 1) % 2 != 0) std::swap(runs[0], runs[1]);
    sort_tiles(queue, tiles, size, keep, runs[0]);
    for (std::size_t width = sorted_tile; width < size; width *= 2, std::swap(runs[0], runs[1])) {
      const std::size_t stretches = divide_up(std::min(2 * width, keep), share);
      library_kernel(queue, module, "merge_runs")(
          queue, divide_up(divide_up(size, 2 * width) * stretches, group_size), size, keep, width,
          stretches, share, runs[0], runs[1]);
    }
  };
  const auto lowering = std::make_shared<Lowering>(execution);
  schedule.note("kernel sort_tiles", tiles > 1 ? ", and merge_runs" : "", "\n  sort ", size,
                " rows, and keep ", keep);
  schedule.add({lowering, comparison_of(*lowering, rows, plan), "primitives/merge_sort.cl",
                "sort_tiles", launch});
  return runs[0].slice(0, keep);
}

Relation sorted(Execution& execution, const Relation& rows, const Plan& plan, const Needs& kept) {
  const std::size_t keep = std::min(rows.rows, std::get<SortStep>(plan.step).limit);
  Pipeline pipeline{execution, rows, plan.schema};
  drop_unneeded(pipeline, kept);
  if (rows.rows <= 1 || keep == 0) return collect(pipeline, keep);
  std::optional<View<const RowId>> order;
  if (rows.rows > most_compared) order = order_by_codes(execution, rows, plan, keep);
  return collect(
      pipeline.at_rows(order ? *order : order_by_comparing(execution, rows, plan, keep)));
}

}  // namespace

Relation sort(Execution& execution, const Plan& plan) {
  const auto& step = std::get<SortStep>(plan.step);
  Needs read = execution.needs_of(plan);
  for (const SortStep::Key& key : step.keys) read[key.column] = true;
  Collector collector{execution};
  execution.produce(*plan.inputs.front(), [&](Pipeline& pipeline) {
    drop_unneeded(pipeline, read);
    Relation piece = collect(pipeline);
    if (!pipeline.is_whole && step.limit < piece.rows) piece = sorted(execution, piece, plan, read);
    collector.add(std::move(piece), pipeline.is_whole);
    return true;
  });
  return sorted(execution, collector.take(), plan, execution.needs_of(plan));
}

}  // namespace clrt::detail
