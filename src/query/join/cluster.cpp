#include "query/join/cluster.hpp"

#include <algorithm>
#include <bit>

#include "primitives/scan.hpp"
#include "query/run/collect.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t most_parts = 256;

/// On a GPU, fewer parts leave a tile in longer runs, and more have smaller windows of the table.
std::size_t parts_for(const Profile& profile, const KeyOrder& order) {
  if (order.bytes == 0 || profile.cpu_shaped()) return most_parts;
  return std::clamp(divide_up(order.bytes, profile.cache_bytes / 2), most_parts / 2, most_parts);
}

/// scatter_parts keeps 9 bytes of local memory for each row, and 5 KiB more. On a GPU, a larger
/// tile would leave one group alone on its compute unit.
std::size_t cluster_tile(const Profile& profile) {
  const std::size_t fitting = std::bit_floor((profile.local_bytes - 5 * kib) / 9);
  return profile.cpu_shaped() ? fitting : std::min(fitting, 32 * profile.group_size);
}

Glue cluster_glue(const Pipeline& pipeline, Value part, const Records& records) {
  Graph& graph = pipeline.graph();
  Glue glue{graph};
  const Value first = graph.number(static_cast<std::uint32_t>(pipeline.first_row()), "first");
  const Value status = graph.output(ty::u32, pipeline.schedule().status(), "status");
  const auto start = [&](std::string_view head) {
    glue.function(head);
    glue.line("uint fault = 0;");
    glue.line("row += $;", first);
  };
  const auto give = [&](Value value, std::string_view name) {
    glue.prepare(value.named(name));
    glue.line("report_fault($, fault);", status);
    glue.line("return $;", value);
  };
  const auto number = [&](const Records::Word& word) {
    return graph.constant(ty::u32, static_cast<std::size_t>(&word - records.words().data()));
  };

  start("INLINE uint part_of(Inputs in, uint row)");
  give(part, "part");
  glue.end();

  start("INLINE ulong word_of(Inputs in, uint word, uint row)");
  for (const Records::Word& word : records.words()) {
    glue.block("if (word == $)", number(word));
    give(word.value, "word");
    glue.end();
  }
  glue.line("return 0;");
  glue.end();

  glue.function("INLINE void store_word(Inputs in, uint word, uint place, ulong value)");
  for (const Records::Word& word : records.words()) {
    glue.line("if (word == $) $[place] = value;", number(word),
              graph.output(word.value.type(), word.array, "records"));
  }
  glue.end();
  pipeline.lowering().add_includes(glue);
  return glue;
}

}  // namespace

Value KeyOrder::position(Lowering& lowering, Value key) const {
  Graph& graph = lowering.graph();
  const Value width = graph.constant(ty::i32, key_bytes);
  lowering.include(range ? "join/table/bitmap.cl" : "join/table/hashed.cl");
  if (!range)
    return graph.call(ty::u32, "hashed_position", {key, graph.number(seed, "seed"), width});
  return graph.call(ty::u32, "bitmap_slot",
                    {key, graph.number(range->lowest, "lowest_key"),
                     graph.number(static_cast<std::uint32_t>(range->span), "last_slot"), width});
}

Survey survey(const Pipeline& pipeline, Value position, Value found) {
  constexpr std::int64_t near = 64;
  const Value wide = position.as(ty::u64);
  const Sample taken = sample(pipeline, wide << wide.like(1) | found.as(ty::u64));
  double matched = 0;
  double jumping = 0;
  std::int64_t previous = 0;
  for (const std::uint64_t value : taken.values) {
    const auto place = static_cast<std::int64_t>(value >> 1U);
    matched += static_cast<double>(value & 1U);
    jumping += std::abs(place - std::exchange(previous, place)) > near ? 1 : 0;
  }
  const auto live = static_cast<double>(taken.values.size());
  return {live * taken.weight, matched / std::max(live, 1.0), jumping / std::max(live, 1.0)};
}

bool can_cluster(std::span<const Cell> cells) {
  return std::cmp_less_equal(std::ranges::count_if(cells, &Cell::operator bool), columns_in_kernel);
}

Relation cluster(const Pipeline& pipeline, const KeyOrder& order, Value key,
                 Records::Widths widths) {
  Schedule& schedule = pipeline.schedule();
  const std::size_t rows = pipeline.rows();
  const Records records{pipeline.lowering(), pipeline.cells, rows, widths};
  schedule.note("kernel count_parts, and scatter_parts\n  bring ", rows, " rows of ",
                records.words().size(), " words into the table's order");
  if (rows == 0) return records.relation();

  Graph& graph = pipeline.graph();
  const std::uint64_t positions = std::uint64_t{1} + (order.range ? order.range->span : UINT32_MAX);
  const Value scale =
      graph.number(((parts_for(schedule.profile(), order) << 32U) - 1) / positions, "scale");
  const Value scaled = order.position(pipeline.lowering(), key).as(ty::u64) * scale;
  const Value part = (scaled >> scaled.like(32)).as(ty::u32);

  const std::size_t tile = cluster_tile(schedule.profile());
  const std::size_t tiles = divide_up(rows, tile);
  const std::size_t counting_groups = std::min(tiles, schedule.profile().resident_groups);
  const View<std::uint32_t> totals{schedule.zeros(most_parts, sizeof(std::uint32_t))};
  const View<std::uint32_t> taken{schedule.zeros(most_parts, sizeof(std::uint32_t))};
  schedule.add({pipeline.shared_lowering(),
                cluster_glue(pipeline, part, records),
                "query/cluster.cl",
                "count_parts",
                [=](Queue& queue, const LibraryKernel& count_parts, const Module& module) {
                  count_parts(queue, counting_groups, rows, totals);
                  library_kernel(queue, module, "scatter_parts")(queue, tiles, rows,
                                                                 prefix_sums(queue, totals), taken);
                },
                {{"PARTS", most_parts}, {"TILE", tile}, {"WORDS", records.words().size()}},
                schedule.profile().group_for(tile)});
  return records.relation();
}

}  // namespace clrt::detail
