#include "join/host/sizes.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {
namespace {

/// Estimates of the device memory for a row while a table is built and while it is probed,
/// besides two copies of its key.
constexpr std::size_t build_bytes_a_row = 64;
constexpr std::size_t probe_bytes_a_row = 48;

std::size_t working_bytes(const HostRows& rows, std::size_t bytes_a_row) {
  return 2 * rows.key_bytes() + rows.size() * bytes_a_row;
}

std::size_t unused_budget(const Context& context) {
  const MemoryStats memory = context.memory();
  return memory.budget_bytes - memory.used_bytes;
}

/// One of so many equal shares of the free memory, and no more than one buffer can hold.
std::size_t share_of_device(const Context& context, std::size_t shares) {
  return std::min(unused_budget(context) / shares, context.device().max_allocation_bytes);
}

}  // namespace

std::optional<LookupTable> table_if_it_fits(Queue& queue, const HostRows& build,
                                            const TableOptions& options, bool lists_unmatched) {
  // A table's size depends on the keys, so the only sure test is to build it.
  const auto build_table = [&] { return LookupTable{queue, build.to_device(queue), options}; };
  const std::size_t key_bytes = build.key_bytes();
  if (key_bytes <= 1 * kib) return build_table();

  const std::size_t room = unused_budget(queue.context());
  if (std::max(key_bytes, build.size() * sizeof(RowId)) > share_of_device(queue.context(), 3)) {
    return {};
  }
  try {
    LookupTable table = build_table();
    const std::size_t listing = build.size() * (table.distinct_keys() == table.size() ? 12 : 32);
    if (unused_budget(queue.context()) < std::max(room / 4, lists_unmatched ? listing : 0))
      return {};
    return table;
  } catch (const OutOfMemory&) {
    return {};
  }
}

std::size_t parts_to_fit(const Context& context, const HostRows& build) {
  constexpr std::size_t most_parts = 1024;  // more would overflow the cache as they are written
  const std::size_t parts =
      working_bytes(build, build_bytes_a_row) / (share_of_device(context, 1) + 1) + 1;
  return std::clamp<std::size_t>(parts, 2, most_parts);
}

BatchSizes::BatchSizes(const Context& context, std::size_t build_rows,
                       std::optional<std::size_t> chunk_size)
    : batch_bytes_(share_of_device(context, 3)) {
  // Each batch reads much of the table, so it should not be far smaller than the build side. Beyond
  // that, small batches start the overlap sooner, and reuse memory that is already touched.
  const std::size_t rows = profile_of(context).shares_host_memory
                               ? std::max(1 * mib, 4 * build_rows)
                               : std::max(4 * mib, build_rows / 4);
  batch_rows_ = std::clamp<std::size_t>(batch_bytes_ / probe_bytes_a_row, 1, rows);
  chunk_ = std::clamp<std::size_t>(share_of_device(context, 8) / (2 * sizeof(RowId)), 1,
                                   chunk_size.value_or(rows));
}

HostRows BatchSizes::batch(const HostRows& probe, std::size_t first) const {
  HostRows rows = probe.slice(first, std::min(batch_rows_, probe.size() - first));
  while (rows.size() > 1 && working_bytes(rows, probe_bytes_a_row) > batch_bytes_) {
    rows = rows.slice(0, rows.size() / 2);
  }
  return rows;
}

}  // namespace clrt::detail
