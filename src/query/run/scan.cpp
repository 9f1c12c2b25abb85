#include <algorithm>
#include <bit>
#include <future>

#include "query/run/execution.hpp"
#include "runtime/context/context_state.hpp"

namespace clrt::detail {
namespace {

/// Cuts the columns of a table that are in host memory into chunks that the device has room for.
class HostChunksOfTable {
 public:
  HostChunksOfTable(const Context& context, Relation table) : table_(std::move(table)) {
    // Two chunks are on the device at once, and a step may copy one several times.
    const MemoryStats memory = context.memory();
    const std::size_t usual = profile_of(context).shares_host_memory ? 1024 * mib : 512 * mib;
    most_bytes_ = std::min({usual, (memory.budget_bytes - memory.used_bytes) / 16,
                            context.device().max_allocation_bytes});
  }

  /// The rows from `first` on, on the device. Blocks.
  Relation load(Queue& queue, std::size_t first) const {
    Relation chunk{std::min(table_.rows - first, max_rows / 2), table_.columns};
    // Powers of two let each chunk reuse the memory of an earlier one.
    while (chunk.rows > 1 && host_bytes(first, chunk.rows) > most_bytes_)
      chunk.rows = std::bit_floor(chunk.rows - 1);
    for (std::shared_ptr<const Stored>& column : chunk.columns) {
      if (!column) continue;
      Stored part = column->slice(first, chunk.rows);
      column = (part.host ? part.on_device(queue, true) : std::move(part)).shared();
    }
    return chunk;
  }

 private:
  std::size_t host_bytes(std::size_t first, std::size_t rows) const {
    std::size_t bytes = 0;
    for (const std::shared_ptr<const Stored>& column : table_.columns) {
      if (column && column->host) bytes += column->slice(first, rows).host_bytes();
    }
    return std::max(bytes, 4 * rows);
  }

  Relation table_;
  std::size_t most_bytes_;
};

/// While the consumer has one chunk, a thread with a queue of its own uploads the next.
bool stream(Execution& execution, const Plan& plan, const Relation& table,
            const Consumer& consumer) {
  Schedule& schedule = execution.schedule();
  const Context& context = schedule.queue_for_inputs().context();
  const std::launch policy = state_of(context).workers.threads() != 0
                                 ? std::launch::async | std::launch::deferred
                                 : std::launch::deferred;
  const HostChunksOfTable chunks{context, table};
  std::optional<Queue> uploads;
  Relation chunk = chunks.load(schedule.queue_for_inputs(), 0);
  for (std::size_t end = chunk.rows;; end += chunk.rows) {
    schedule.note("wait for ", chunk.rows, " rows from host memory");
    std::future<Relation> next;
    if (end < table.rows) {
      if (!uploads) uploads.emplace(context);
      next = std::async(policy, [&, end] { return chunks.load(*uploads, end); });
    }
    {
      Pipeline pipeline{execution, std::exchange(chunk, {}), plan.schema};
      pipeline.is_whole = pipeline.rows() == table.rows;
      if (!consumer(pipeline)) return false;
    }
    if (!next.valid()) return true;
    schedule.queue();  // which lets go of the chunk
    chunk = next.get();
  }
}

}  // namespace

bool scan(Execution& execution, const Plan& plan, const Consumer& consumer) {
  const Relation& stored = std::get<ScanStep>(plan.step).table;
  const Needs& needs = execution.needs_of(plan);
  Relation table{stored.rows, decltype(Relation::columns)(needs.size())};
  bool streams = stored.rows > max_rows;
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (!needs[i]) continue;
    table.columns[i] = stored.columns[i];
    streams |= stored.columns[i]->host.has_value();
  }
  if (streams) return stream(execution, plan, table, consumer);
  Pipeline pipeline{execution, table, plan.schema};
  return consumer(pipeline);
}

}  // namespace clrt::detail
