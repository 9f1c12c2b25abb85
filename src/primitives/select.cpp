#include "clrt/primitives/select.hpp"

#include "clrt/runtime/error.hpp"
#include "codegen/kernel_cache.hpp"
#include "columns/rows.hpp"
#include "primitives/predicate.hpp"
#include "primitives/scan.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt {
namespace detail {
namespace {

constexpr std::size_t select_tile = 8192;

LibraryKernel compile_test(const Queue& queue, const Predicate& predicate) try {
  return library_kernel(
      queue, {"primitives/select.cl", {{"TILE", select_tile}}, 0, &predicate.glue()}, "test_rows");
} catch (const BuildError& error) {
  throw BuildError("compile a predicate", error.log(), error.code());
}

Buffer<RowId> select_rows(Queue& queue, const Predicate& predicate) {
  const LibraryKernel test_rows = compile_test(queue, predicate);  // a bad one fails on any input
  const std::size_t size = predicate.rows();
  if (size == 0) return {};

  const std::size_t tiles = divide_up(size, select_tile);
  const Buffer<std::uint32_t> verdicts{queue, tiles * select_tile / 32};
  const Buffer<std::uint32_t> counts{queue, tiles};
  test_rows(queue, tiles, size, verdicts, counts);

  const auto starts = prefix_sums(queue, counts);
  Buffer<RowId> rows = allocate_row_ids(queue, read_total(queue, starts));
  if (!rows.empty()) {
    library_kernel(queue, {"primitives/list_rows.cl", {{"TILE", select_tile}}}, "list_rows")(
        queue, tiles, verdicts, starts, rows);
  }
  return rows;
}

}  // namespace
}  // namespace detail

Buffer<RowId> select(Queue& queue, const View<const std::uint8_t>& mask) {
  return select(queue, "mask", {{"mask", mask}});
}

Buffer<RowId> select(Queue& queue, std::string_view predicate,
                     const std::vector<NamedInput>& inputs) {
  const detail::Predicate parsed{queue, predicate, inputs};
  return detail::with_fallback(queue, [&] { return detail::select_rows(queue, parsed); });
}

}  // namespace clrt
