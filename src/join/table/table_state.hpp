#pragma once

#include <optional>

#include "clrt/join/lookup_table.hpp"
#include "join/keys/key_codec.hpp"
#include "join/probe/found.hpp"
#include "join/table/key_index.hpp"

namespace clrt::detail {

/// The range of the codes, unless their table needs none, or a few show that it is too wide to use.
std::optional<KeyRange> useful_range(Queue& queue, const RawView& codes, bool is_signed);

/// What a LookupTable is: an index from the codes of keys to entries. An entry is a build row; or,
/// if any key repeats or is left out, a group of them.
///
/// If different keys have one fingerprint, they were probably made to, so all are fingerprinted
/// again with the context's seed. Should any still collide, the lowest row's key keeps the code,
/// and the others move on to the next. So an entry always stands for exactly one key.
class TableState {
 public:
  /// Starts the build. Where it can, it leaves the last wait to `finish`. A table that will
  /// have an `only_probe`, of so many rows, is laid out for that, and is of no use to other
  /// kernels.
  TableState(Queue& queue, const Keys& keys, const TableOptions& options,
             std::size_t only_probe = 0);
  /// Before `finish`: the unordered result of a probe, on the guess that no build key repeats.
  /// Nothing if that is wrong, or if one kernel cannot do the probe. Blocks.
  std::optional<Matches> probe_early(Queue& queue, const Keys& keys, JoinKind kind);
  /// Completes the build. Blocks.
  void finish(Queue& queue);

  /// None of these blocks. The keys have passed `codec().check`.
  Found find(Queue& queue, const Keys& keys) const;
  bool can_probe_in_one_pass(const Queue& queue, const Keys& keys) const;
  Count probe_in_one_pass(Queue& queue, const Keys& keys, Keep keep, const Output& output) const;

  const KeyCodec& codec() const noexcept { return codec_; }
  /// None if no row can match.
  const std::optional<KeyIndex>& index() const noexcept { return index_; }
  bool grouped() const noexcept { return !groups_.offsets.empty(); }
  /// Empty unless `grouped`.
  const KeyGroups& groups() const noexcept { return groups_; }
  std::size_t rows() const noexcept { return rows_; }
  std::size_t entries() const noexcept;

 private:
  /// What an index that has been started is made of.
  struct Draft {
    RawView codes;
    View<const RowId> rows;  // that they belong to; empty if all do
    std::optional<KeyRange> range;
  };

  void start_index(Queue& queue, const RawView& codes, const View<const RowId>& live_rows);
  void order_groups_by_row(Queue& queue, const Keys& keys, const RawView& codes,
                           const View<const RowId>& live_rows);
  bool needs_checks(const Keys& keys) const;
  Buffer<RowId> find_checked(Queue& queue, const Keys& keys, const RawView& codes) const;

  KeyCodec codec_;
  std::size_t rows_;
  std::size_t only_probe_;
  std::optional<KeyIndex> index_;
  std::optional<Draft> draft_;
  KeyGroups groups_;
  std::optional<Keys> fingerprinted_;  // a copy of the build keys, to verify matches against
  std::size_t moves_ = 0;              // the most that any key has made from its fingerprint
};

}  // namespace clrt::detail
