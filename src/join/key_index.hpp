#pragma once

#include <cstdint>
#include <optional>

#include "join/found.hpp"
#include "join/layout.hpp"
#include "join/partition.hpp"

namespace clrt::detail {

/// A map from distinct 32- or 64-bit keys to their rows, on which every join is built. Columns are
/// not empty.
class KeyIndex {
 public:
  /// Nothing if a key repeats. Blocks.
  static std::optional<KeyIndex> build(Queue& queue, const RawView& keys, const KeyRange& range);

  /// Keys that it `partitions` may come as their low and their high halves. Does not block.
  Found look_up(Queue& queue, const RawView& keys, const RawView& highs = {}) const;

  /// Whether so many keys visit the table faster slice by slice.
  bool partitions(const Queue& queue, std::size_t keys) const;
  /// A lookup and its selection in one kernel, in no order, for keys that it would not partition.
  /// Returns the number of pairs. Does not block.
  Count probe_in_one_pass(Queue& queue, const RawView& keys, Keep keep, const Output& output) const;

  const Layout& layout() const noexcept { return layout_; }
  View<std::uint32_t> table() const { return memory_.slice(0, memory_.size() - status_words); }

 private:
  static constexpr std::size_t status_words = 4;  // of which one is used; fills prefer round sizes

  KeyIndex(Queue& queue, const Layout& layout);

  /// Returns the status of join/table.cl.
  std::uint32_t insert(Queue& queue, const RawView& keys);
  void insert_by_tiles(Queue& queue, const RawView& keys, const View<std::uint32_t>& status);
  const LibraryKernel& look_up_kernel(const Queue& queue, std::string_view name, std::size_t batch,
                                      std::size_t group_size) const;

  Layout layout_;
  Buffer<std::uint32_t> memory_;  // the table, then the status, so that one fill clears both
};

}  // namespace clrt::detail
