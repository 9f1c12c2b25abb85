#pragma once

#include <memory>
#include <span>
#include <vector>

#include "clrt/join/lookup_table.hpp"
#include "query/join/cluster.hpp"
#include "query/join/join_code.hpp"

namespace clrt::detail {

struct Layout;

struct BuildRequest {
  std::vector<std::size_t> keys;
  bool nulls_equal = false;
  Needs columns;                      ///< That the join hands on, or tests.
  bool lists_unmatched = false;       ///< So every row must be kept, and have a number.
  bool only_existence = false;        ///< It does not matter how often a key is there.
  std::size_t most_bytes = SIZE_MAX;  ///< For a side that comes in pieces.
};

/// The right side of a join. It has one of two layouts:
///
///   a bitmap   for one integer key of a narrow range that is known not to repeat. The kernel that
///              filters the rows also sets their bits, and writes their columns by key, as
///              Records that are as narrow as their ranges allow. Nothing waits.
///   hashed     The rows are collected, and a LookupTable maps codes of their keys to them. Keys
///              that do not fit a code are hashed, and compared after the lookup.
class JoinTable {
 public:
  /// How a pipeline's rows are best taken through the table.
  enum Way : std::uint8_t { as_they_come, screened, carrying, gathering_late };

  JoinTable(Execution& execution, const Schema& schema, const Producer& side, BuildRequest request);

  /// Whether it has given up at `most_bytes`. It then has only its `code`.
  bool is_too_large() const noexcept { return !lookup_ && bitmap_.size == 0; }
  /// Whether it was built with all that the request needs.
  bool serves(const BuildRequest& request) const;
  /// Whether a kernel can look up a row's one match by itself. If not, `lookup` finds the pairs.
  bool has_single_matches(bool only_existence) const;
  const LookupTable& lookup() const noexcept { return *lookup_; }
  /// What an entry indexes.
  const Relation& rows() const noexcept { return rows_; }
  const JoinCode& code() const noexcept { return code_; }
  std::size_t bytes() const noexcept { return order_.bytes; }
  bool passes_cache() const noexcept { return passes_cache_; }
  std::string layout() const;

  /// Blocks for a sample, if the table passes the cache.
  Way way_for(const Pipeline& left, std::span<const std::size_t> keys, bool drops_unmatched) const;
  /// For a Screen, if that is the way.
  const std::shared_ptr<const Stored>& codes() const noexcept { return codes_; }
  /// Either side's rows, clustered in the order of the table's memory.
  Pipeline in_own_order(const Pipeline& rows, const Schema& schema,
                        std::span<const std::size_t> keys, Records::Widths widths) const;

  /// The entry of a probe, and whether it has one.
  std::pair<Value, Value> find(Pipeline& pipeline, const JoinKey& probe) const;
  /// Keeps the rows that have one, or with `wanted` false the others. Returns the entry.
  Value keep(Pipeline& pipeline, const JoinKey& probe, bool wanted) const;
  /// Whether the keys are those of a row of the table whose code is theirs.
  Value keys_agree(Lowering& lowering, std::span<const Cell> keys, std::span<const Cell> row) const;

 private:
  bool build_bitmap(Pipeline& pipeline, const Schema& schema);
  void build_lookup(Execution& execution);
  void follow(const Layout& layout);
  /// The bytes of the bitmap or of the lookup table.
  std::size_t index_bytes() const;
  Value ordered_by(const JoinKey& key) const;
  bool is_worth_screening(const Pipeline& left) const;
  Value slot_of(const JoinKey& probe, Value size) const;

  BuildRequest request_;
  JoinCode code_;
  KeyOrder order_;
  bool passes_cache_ = false;
  bool is_filtered_ = false;
  Relation rows_;
  RawView bitmap_;
  std::shared_ptr<const LookupTable> lookup_;
  std::shared_ptr<const Stored> codes_;  // where a screen may pay
};

}  // namespace clrt::detail
