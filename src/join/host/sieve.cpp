#include "join/host/sieve.hpp"

#include <bit>

#include "clrt/primitives/fill.hpp"
#include "clrt/primitives/gather.hpp"
#include "codegen/kernel_cache.hpp"
#include "join/table/table_state.hpp"
#include "primitives/key_range.hpp"
#include "primitives/scan.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t sieve_run = 4096;

LibraryKernel sieve_kernel(const Queue& queue, const RawView& codes, std::string_view name) {
  const Module module{"join/host/sieve.cl", {key_setting(codes.element_size), {"RUN", sieve_run}}};
  return library_kernel(queue, module, name);
}

int shift_for(const Buffer<std::uint32_t>& words) { return 64 - std::countr_zero(words.size()); }

/// Unlike `gather`, this gives no validity to a column that has none, since that slows a probe.
Column rows_of_key(Queue& queue, const Column& column, const View<const RowId>& rows) {
  if (!column.validity().bits.empty() || is_string(column.type())) {
    return clrt::gather(queue, column, rows);
  }
  return {column.type(), gather(queue, raw_of(column), rows), {}, {}};
}

}  // namespace

std::optional<Sieve> Sieve::if_it_pays(Queue& queue, const LookupTable& table,
                                       const HostRows& probe, const HostRows& build,
                                       const HostJoinOptions& options) {
  constexpr std::size_t fewest_rows = std::size_t{1} << 18U;
  constexpr std::size_t sample_rows = 4096;
  const TableState& state = state_of(table);
  const bool hashes_numbers =
      state.index() && !state.index()->layout().direct() && !state.codec().fingerprints();
  if (!profile_of(queue.context()).cpu_shaped() || !hashes_numbers ||
      keeps_unmatched_probe_rows(options.kind) ||
      probe.size() < std::max(fewest_rows, 4 * build.size())) {
    return {};
  }
  try {
    const Keys sample = probe.slice(probe.size() / 2, sample_rows).to_device(queue);
    const Matches found = table.probe(queue, sample, {JoinKind::semi, options.ordered});
    if (found.size() > sample_rows / 4) return {};
    return Sieve{queue, build.to_device(queue), options.nulls_equal};
  } catch (const OutOfMemory&) {
    return {};
  }
}

Sieve::Sieve(Queue& queue, const Keys& build, bool nulls_equal)
    : codec_(build, nulls_equal), words_(queue, std::bit_ceil(build.size() / 2 + 2)) {
  with_fallback(queue, [&] {
    clrt::fill(queue, words_, 0);
    const RawView codes = codec_.encode(queue, build);
    sieve_kernel(queue, codes, "punch_sieve")(queue, groups_for_rows(codes.size), codes,
                                              shift_for(words_), words_);
  });
}

Sifted Sieve::sift(Queue& queue, const Keys& probe) const {
  const Buffer<RowId> rows = with_fallback(queue, [&] {
    const RawView codes = codec_.encode(queue, probe);
    Buffer<std::uint16_t> runs{queue, codes.size};
    Buffer<std::uint32_t> counts{queue, divide_up(codes.size, sieve_run)};
    const std::size_t groups = divide_up(counts.size(), profile_of(queue.context()).group_size);
    sieve_kernel(queue, codes, "sift_runs")(queue, groups, codes, shift_for(words_), words_, runs,
                                            counts);
    const Buffer<std::uint64_t> starts = prefix_sums(queue, counts);
    Buffer<RowId> passed{queue, read_total(queue, starts)};
    sieve_kernel(queue, codes, "join_runs")(queue, groups, runs, starts, counts.size(), passed);
    return passed;
  });
  std::vector<Column> columns = probe.columns();
  for (Column& column : columns) column = rows_of_key(queue, column, rows);
  return {rows, columns};
}

}  // namespace clrt::detail
