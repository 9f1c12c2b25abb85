#include "clrt/primitives/fill.hpp"
#include "codegen/kernel_cache.hpp"
#include "primitives/chunks.hpp"
#include "primitives/radix.hpp"
#include "primitives/scan.hpp"

namespace clrt::detail {

Buffer<RowId> rows_of_first(Queue& queue, const RadixKeys& keys, std::size_t k) {
  constexpr std::size_t search_words = 2 + radix_digits / 2;  // a Search
  const Module module{"primitives/top_k.cl", keys.settings()};
  const auto kernel = [&](std::string_view name) { return library_kernel(queue, module, name); };
  const Chunks chunks{queue, keys.view.size};

  const Buffer<std::uint64_t> search{queue, search_words};
  clrt::fill(queue, search, 0);
  for (std::size_t shift = round_up(keys.bits, digit_bits); shift != 0;) {
    shift -= digit_bits;
    kernel("count_candidates")(queue, chunks.count, keys.view, chunks.length, keys.radix, shift,
                               search);
    kernel("choose_digit")(queue, 1, k, shift, search);
  }

  const Buffer<std::uint32_t> counts{queue, 2 * chunks.count};
  kernel("count_sides")(queue, chunks.count, keys.view, chunks.length, keys.radix, search, counts);
  Buffer<RowId> rows{queue, k};
  kernel("list_first_rows")(queue, chunks.count, keys.view, chunks.length, keys.radix, search,
                            prefix_sums(queue, counts), k, rows);
  return rows;
}

}  // namespace clrt::detail
