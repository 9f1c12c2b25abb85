#pragma once

#include <memory>
#include <span>
#include <vector>

#include "clrt/join/lookup_table.hpp"
#include "query/run/execution.hpp"

namespace clrt::detail {

struct BuildRequest {
  std::vector<std::size_t> keys;
  bool nulls_equal = false;
  Needs columns;                 ///< That the join hands on, or tests.
  bool lists_unmatched = false;  ///< So every row must be kept, and have a number.
  bool only_existence = false;   ///< It does not matter how often a key is there.
};

/// The right side of a join. It has one of two layouts:
///
///   a bitmap   for one integer key of a narrow range that is known not to repeat. The kernel that
///              filters the rows also sets their bits, and writes their columns by key, each as
///              narrow as its range allows. Nothing waits.
///   hashed     The rows are collected, and a LookupTable maps codes of their keys to them. Keys
///              that do not fit a code are hashed, and compared after the lookup.
class JoinTable {
 public:
  /// A row's keys, in the table's types.
  struct Probe {
    std::vector<Cell> keys;
    Value code;
    Value may_match;
  };

  JoinTable(Execution& execution, const Plan& side, BuildRequest request);

  /// Whether it was built with all that the request needs.
  bool serves(const BuildRequest& request) const;
  /// Whether a kernel can look up a row's one match by itself. If not, `lookup` finds the pairs.
  bool has_single_matches(bool only_existence) const;
  const LookupTable& lookup() const noexcept { return *lookup_; }
  /// What an entry indexes.
  const Relation& rows() const noexcept { return rows_; }
  /// Whether equal codes are equal keys.
  bool is_exact() const noexcept { return code_bits_ <= 64; }
  std::string layout() const;

  Probe probe_for(Lowering& lowering, std::span<const Cell> cells,
                  std::span<const std::size_t> keys) const;
  /// The entry of a probe, and whether it has one.
  std::pair<Value, Value> find(Pipeline& pipeline, const Probe& probe) const;
  /// Keeps the rows that have one, or with `wanted` false the others. Returns the entry.
  Value keep(Pipeline& pipeline, const Probe& probe, bool wanted) const;
  /// Whether the keys are those of a row of the table whose code is theirs.
  Value keys_agree(Lowering& lowering, std::span<const Cell> keys, std::span<const Cell> row) const;

 private:
  bool build_bitmap(Pipeline& pipeline);
  void screen(Pipeline& pipeline, Value code) const;
  Value slot_of(const Probe& probe, Value size) const;
  Value code_of(Lowering& lowering, std::span<const Cell> keys) const;

  BuildRequest request_;
  std::vector<Type> key_types_;
  std::size_t code_bits_ = 0;
  std::uint64_t seed_;
  Relation rows_;
  RawView bitmap_;
  KeyRange range_;
  std::shared_ptr<const LookupTable> lookup_;
  std::shared_ptr<const Stored> codes_;  // where a screen may pay
};

/// A collected column of codes, as a LookupTable takes it.
Column column_of_codes(const Stored& codes);
Cell cell_of_code(const JoinTable::Probe& probe);

}  // namespace clrt::detail
