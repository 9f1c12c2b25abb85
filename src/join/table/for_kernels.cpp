// A table in the one buffer that join/lookup.cl reads.
#include <array>
#include <bit>

#include "clrt/primitives/copy.hpp"
#include "clrt/runtime/error.hpp"
#include "clrt/runtime/transfer.hpp"
#include "join/table/table_state.hpp"
#include "runtime/base/internals.hpp"

namespace clrt {
namespace {

/// `clrt_table_header`. Its defaults describe a direct table of no slots.
struct TableHeader {
  detail::Layout::Shape shape{.direct = 1};
  std::uint64_t offsets = 0;
  std::uint64_t rows = 0;
  std::uint32_t key_bytes = 8;
  std::uint32_t spare_bits = 0;
  std::uint32_t is_signed = 0;
  std::array<std::uint32_t, 5> unused{};
};

using HeaderWords = std::array<std::uint32_t, sizeof(TableHeader) / 4>;
static_assert(sizeof(TableHeader) % 32 == 0, "the buckets behind it start a sector");

}  // namespace

Buffer<std::uint32_t> LookupTable::for_kernels(Queue& queue) const {
  const detail::TableState& table = detail::state_of(*this);
  const ColumnType* type = table.codec().plain_integer();
  if (type == nullptr) {
    throw InvalidArgument("copy a lookup table for kernels",
                          "its key is not one column of integers whose nulls match nothing");
  }
  TableHeader header{.spare_bits = static_cast<std::uint32_t>(64 - 8 * detail::element_size(*type)),
                     .is_signed = detail::is_signed_integer(*type) ? 1U : 0U};
  View<const std::uint32_t> index;
  if (table.index()) {
    const detail::Layout& layout = table.index()->layout();
    header.shape = layout.shape;
    header.key_bytes = static_cast<std::uint32_t>(layout.key_bytes);
    index = table.index()->table();
  }
  const KeyGroups& groups = table.groups();
  const std::size_t header_words = HeaderWords{}.size();
  const std::size_t offsets = header_words + index.size();
  header.offsets = table.grouped() ? offsets : 0;
  header.rows = offsets + groups.offsets.size();

  Buffer<std::uint32_t> words{queue, header.rows + groups.rows.size()};
  upload(queue, std::bit_cast<HeaderWords>(header), words.slice(0, header_words));
  copy(queue, index, words.slice(header_words, index.size()));
  copy(queue, groups.offsets, words.slice(offsets, groups.offsets.size()));
  copy(queue, groups.rows, words.slice(header.rows));
  return words;
}

}  // namespace clrt
