#include "query/join/host_parts.hpp"

#include <algorithm>

#include "query/run/collect.hpp"
#include "runtime/base/internals.hpp"

namespace clrt::detail {
namespace {

Relation in_host_memory(Queue& queue, Relation relation) {
  std::vector<query::Field> fields;
  for (const std::shared_ptr<const Stored>& column : relation.columns) {
    if (column) fields.push_back(field_of(std::to_string(fields.size()), column));
  }
  const query::Table host = query::Table{std::move(fields)}.to_host(queue);
  auto field = host.fields().begin();
  for (std::shared_ptr<const Stored>& column : relation.columns) {
    if (column) column = std::make_shared<const Stored>(state_of(*field++));
  }
  return relation;
}

Relation on_device(Queue& queue, Relation relation) {
  for (std::shared_ptr<const Stored>& column : relation.columns) {
    if (column) column = column->on_device(queue, false).shared();
  }
  return relation;
}

}  // namespace

HostParts::HostParts(Execution& execution, const Plan& side, const Producer& rows,
                     const JoinCode& code, std::span<const std::size_t> keys, unsigned splits)
    : execution_(execution), schema_(side.schema) {
  Schedule& schedule = execution.schedule();
  schedule.note("wait for a side of a join to go to host memory, in ", count, " parts");
  rows([&](Pipeline& pipeline) {
    Graph& graph = pipeline.graph();
    const Value own = code.key_of(pipeline.lowering(), pipeline.cells, keys).code.as(ty::u64);
    const Value hash = graph.call(ty::u64, "stir", {own + graph.number(code.salt(splits), "salt")});
    drop_unneeded(pipeline, execution.needs_of(side));
    pipeline.cells.push_back(
        {ColumnType::uint8, (hash % hash.like(count)).as(ty::u8), graph.truth(true)});
    pipeline.is_ordered = false;
    const std::size_t step =
        std::max<std::size_t>(schedule.free_bytes() / (64 * pipeline.cells.size()), 256);
    for (std::size_t first = 0; first == 0 || first < pipeline.rows(); first += step)
      add(pipeline.slice(first, std::min(step, pipeline.rows() - first)));
    return true;
  });
}

/// The last cell is a row's part.
void HostParts::add(const Pipeline& numbered) {
  const Relation rows = collect(numbered);
  for (std::size_t part = 0; part < count; ++part) {
    Pipeline one{execution_, rows, schema_};
    one.keep(one.cells.back().value == one.graph().number(static_cast<std::uint8_t>(part), "part"));
    one.cells.pop_back();
    one.is_ordered = false;
    Relation piece = with_own_strings(execution_, collect(one));
    if (piece.rows != 0 || pieces_[part].empty())
      pieces_[part].push_back(in_host_memory(execution_.schedule().queue(), std::move(piece)));
  }
}

/// A piece is a sixteenth of what the device took at a time, so several go back together.
Producer HostParts::producer_of(std::size_t part) const {
  return [this, part](const Consumer& consumer) {
    Schedule& schedule = execution_.schedule();
    const std::vector<Relation>& pieces = pieces_[part];
    for (auto piece = pieces.begin(); piece != pieces.end();) {
      Queue& queue = schedule.queue();  // which lets go of the rows before
      const std::size_t least_free = schedule.free_bytes() - schedule.free_bytes() / 16;
      Collector collector{execution_};
      do {
        collector.add(on_device(queue, *piece++), true);
      } while (piece != pieces.end() && schedule.free_bytes() > least_free);
      Pipeline pipeline{execution_, collector.take(), schema_};
      pipeline.is_whole = pipeline.is_ordered = false;
      if (!consumer(pipeline)) return false;
    }
    return true;
  };
}

}  // namespace clrt::detail
