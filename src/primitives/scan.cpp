#include "primitives/scan.hpp"

#include <algorithm>
#include <numeric>

#include "clrt/primitives/fill.hpp"
#include "clrt/primitives/scan.hpp"
#include "clrt/runtime/transfer.hpp"
#include "codegen/kernel_cache.hpp"
#include "primitives/chunks.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view scanning = "scan a column";
constexpr Combination sum_of_counts{ColumnType::uint32, ColumnType::uint64, Reduction::sum};

/// Over primitives/combine.cl, with so many `items` for each work-item of a tile.
Module combining(std::string_view file, Combination how, bool exclusive, std::size_t items) {
  const bool wraps = how.reduction == Reduction::sum && is_integer(how.results);
  return {file,
          {{"Element", cl_type(how.values)},
           {"Total", cl_type(wraps ? unsigned_type(element_size(how.results)) : how.results)},
           {"OPERATION", static_cast<std::size_t>(how.reduction)},
           {"EXCLUSIVE", exclusive},
           {"ITEMS", items}}};
}

/// A reduction shares the program of the exclusive scan.
Module in_two_passes(const Queue& queue, Combination how, bool exclusive = true) {
  const bool is_cpu = profile_of(queue.context()).cpu_shaped();
  return combining("primitives/scan.cl", how, exclusive, is_cpu ? 256 : 4);
}

/// The totals of the first `count` chunks.
RawView reduce_chunks(Queue& queue, const Module& module, const RawView& values,
                      const Chunks& chunks, std::size_t count, std::size_t total_bytes) {
  RawView totals = allocate(queue, count, total_bytes);
  library_kernel(queue, module, "reduce_chunks")(queue, count, values, chunks.length, totals);
  return totals;
}

void scan_twice(Queue& queue, const RawView& values, const RawView& results, Combination how,
                bool exclusive) {
  const Module module = in_two_passes(queue, how, exclusive);
  const Chunks chunks{queue, values.size};
  // The last chunk's total is not needed, so a short column takes one launch.
  const RawView totals =
      reduce_chunks(queue, module, values, chunks, chunks.count - 1, results.element_size);
  library_kernel(queue, module, "scan_chunks")(queue, chunks.count, values, chunks.length, totals,
                                               results);
}

void scan_once(Queue& queue, const RawView& values, const RawView& results, Combination how,
               bool exclusive) {
  const Profile& profile = profile_of(queue.context());
  const std::size_t post_words = divide_up(results.element_size, 4);
  // Small groups with much in flight wait least at their barriers. Without shuffles each item adds
  // a dozen of those, which drivers are slow to compile.
  const std::size_t items = profile.ptx != 0 ? 64 / post_words : 2;
  Module module = combining("primitives/scan_once.cl", how, exclusive, items);
  module.group_size = std::min<std::size_t>(128, profile.group_size);
  const std::size_t tiles = divide_up(values.size, items * module.group_size);
  const Buffer<std::uint64_t> board{queue, 1 + tiles * post_words};
  clrt::fill(queue, board, 0);
  library_kernel(queue, module, "scan_once")(queue, tiles, values, board, results);
}

void require_arithmetic(const Queue& queue, std::string_view operation, Combination how) {
  if (how.results == ColumnType::float64 && !profile_of(queue.context()).fp64) {
    throw Unsupported(operation, "the device has no double precision (cl_khr_fp64)");
  }
}

}  // namespace

void reduce_into(Queue& queue, const RawView& values, const RawView& result, Combination how) {
  constexpr std::string_view operation = "reduce a column";
  require_arithmetic(queue, operation, how);
  if (result.size != 1) {
    throw InvalidArgument(operation, concat("the result has ", result.size, " elements, not one"));
  }
  with_fallback(queue, [&] {
    const Module module = in_two_passes(queue, how);
    const Chunks chunks{queue, values.size};
    const RawView totals =
        reduce_chunks(queue, module, values, chunks, chunks.count, result.element_size);
    library_kernel(queue, module, "reduce_totals")(queue, 1, totals, totals.size, result);
  });
}

void scan_into(Queue& queue, const RawView& values, const RawView& results, Combination how,
               bool exclusive) {
  require_arithmetic(queue, scanning, how);
  if (results.size != values.size && (!exclusive || results.size != values.size + 1)) {
    throw InvalidArgument(
        scanning, concat("there are ", values.size, " values and ", results.size, " results"));
  }
  if (overlap(values, results) && !same_elements(values, results.slice(0, values.size))) {
    throw InvalidArgument(scanning, "the results overlap the values, and are not in their place");
  }
  if (results.size == 0) return;
  with_fallback(queue, [&] {
    // A second pass costs little while it reads from the cache. Floats need its fixed order.
    const Profile& profile = profile_of(queue.context());
    const bool once = profile.groups_may_wait && profile.int64_atomics && is_integer(how.results) &&
                      values.bytes() > profile.cache_bytes;
    (once ? scan_once : scan_twice)(queue, values, results, how, exclusive);
  });
}

Buffer<std::uint64_t> prefix_sums(Queue& queue, const View<const std::uint32_t>& counts) {
  Buffer<std::uint64_t> sums{queue, counts.size() + 1};
  exclusive_scan(queue, counts, sums);
  return sums;
}

std::uint64_t read_sum(Queue& queue, const View<const std::uint32_t>& counts) {
  const Chunks chunks{queue, counts.size()};
  const View<const std::uint64_t> totals{reduce_chunks(queue, in_two_passes(queue, sum_of_counts),
                                                       raw_of(counts), chunks, chunks.count, 8)};
  const auto sums = clrt::download(queue, totals);
  return std::reduce(sums.begin(), sums.end());
}

std::uint64_t read_total(Queue& queue, const View<const std::uint64_t>& sums) {
  return clrt::download(queue, sums.slice(sums.size() - 1)).front();
}

}  // namespace clrt::detail
