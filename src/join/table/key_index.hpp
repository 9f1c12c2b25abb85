#pragma once

#include <cstdint>
#include <optional>

#include "join/probe/found.hpp"
#include "join/table/layout.hpp"
#include "join/table/partition.hpp"

namespace clrt::detail {

/// A map from distinct 32- or 64-bit keys to their rows, on which every join is built. Columns are
/// not empty.
class KeyIndex {
 public:
  /// Starts to build it. `range` may be missing if the keys are not narrow, or if the layout
  /// `needs_no_range`. See `Layout::choose` for `only_probe`. Does not block.
  KeyIndex(Queue& queue, const RawView& keys, const std::optional<KeyRange>& range,
           std::size_t only_probe = 0);

  /// `probe_in_one_pass`, before `finish` and at most once. One wait brings both the number of
  /// pairs and the build's report; there is no number if the build has failed. Blocks.
  std::optional<std::uint64_t> probe_early(Queue& queue, const RawView& keys, Keep keep,
                                           const Output& output);
  /// Completes the build, from the same keys. Returns false if one repeats. Blocks.
  bool finish(Queue& queue, const RawView& keys);

  /// Keys that its layout `partitions` may come as their low and their high halves. Does not block.
  Found look_up(Queue& queue, const RawView& keys, const RawView& highs = {}) const;

  /// A lookup and its selection in one kernel, in no order, for keys that it would not partition.
  /// Returns the number of pairs. Does not block.
  Count probe_in_one_pass(Queue& queue, const RawView& keys, Keep keep, const Output& output) const;

  const Layout& layout() const noexcept { return layout_; }
  View<std::uint32_t> table() const { return memory_.slice(0, memory_.size() - report_words); }

 private:
  /// `Report` in join/table/table.cl.
  struct Report {
    Layout::Shape shape;
    std::uint32_t unseen_faults;
    alignas(128) std::uint64_t pairs;
  };
  static constexpr std::size_t report_words = sizeof(Report) / sizeof(std::uint32_t);

  std::size_t table_words() const noexcept;
  View<Report> report() const;
  void shrink(Queue& queue);
  void insert(Queue& queue, const RawView& keys);
  void insert_by_tiles(Queue& queue, const RawView& keys);
  void launch_one_pass(Queue& queue, const RawView& keys, Keep keep, const RawView& pairs,
                       const Output& output) const;
  LibraryKernel look_up_kernel(const Queue& queue, std::string_view name, std::size_t batch,
                               std::size_t group_size) const;

  Layout layout_;
  Buffer<std::uint32_t> memory_;  // the table, then the report, so that one fill clears both
  std::optional<Report> early_report_;
};

}  // namespace clrt::detail
