#include "primitives/key_range.hpp"

#include <algorithm>

#include "clrt/runtime/transfer.hpp"
#include "codegen/kernel_cache.hpp"
#include "primitives/chunks.hpp"

namespace clrt::detail {
namespace {

/// Flipping it makes signed keys order as unsigned ones.
std::uint64_t sign_bit_of(const RawView& keys, bool is_signed) {
  return is_signed ? std::uint64_t{1} << (8 * keys.element_size - 1) : 0;
}

template <class Key>
KeyRange read_range(Queue& queue, const RawView& keys, std::uint64_t sign_bit) {
  const auto [low, high] = std::ranges::minmax(clrt::download(queue, View<const Key>{keys}), {},
                                               [&](Key key) { return key ^ sign_bit; });
  return {low, static_cast<Key>(high - low)};
}

}  // namespace

KeyRange find_range(Queue& queue, const RawView& keys, bool is_signed) {
  const Chunks chunks{queue, keys.size};
  const std::uint64_t sign_bit = sign_bit_of(keys, is_signed);
  Buffer<std::uint64_t> extremes{queue, 2 * chunks.count};
  const Module module{"primitives/key_range.cl", {key_setting(keys.element_size)}};
  library_kernel(queue, module, "find_extremes")(queue, chunks.count, keys, chunks.length, sign_bit,
                                                 extremes);
  const KeyRange flipped = read_range<std::uint64_t>(queue, raw_of(extremes), 0);
  return {flipped.lowest ^ sign_bit, flipped.span};
}

KeyRange sample_range(Queue& queue, const RawView& keys, bool is_signed) {
  const RawView few = keys.slice(0, std::min<std::size_t>(keys.size, 256));
  const auto read = keys.element_size == 4 ? read_range<std::uint32_t> : read_range<std::uint64_t>;
  return read(queue, few, sign_bit_of(keys, is_signed));
}

}  // namespace clrt::detail
