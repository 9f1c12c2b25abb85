#pragma once

#include <span>
#include <vector>

#include "query/run/execution.hpp"

namespace clrt::detail {

/// A row's keys, in the types of a join's right side.
struct JoinKey {
  std::vector<Cell> keys;
  Value code;
  Value may_match;
};

/// Makes one integer of a join's keys. Keys that do not fit 64 bits are hashed.
class JoinCode {
 public:
  JoinCode(Execution& execution, const Schema& right, std::span<const std::size_t> keys,
           bool nulls_equal);

  /// Whether equal codes are equal keys.
  bool is_exact() const noexcept { return bits_ <= 64; }
  std::size_t bytes() const noexcept { return bits_ <= 32 ? 4 : 8; }
  /// For the `nth` of some hashes of a code that owe nothing to each other.
  std::uint64_t salt(unsigned nth) const noexcept { return seed_ * (2 * nth + 3); }

  /// `keys` are places among the `cells` of either side.
  JoinKey key_of(Lowering& lowering, std::span<const Cell> cells,
                 std::span<const std::size_t> keys) const;
  /// It is null where the key cannot match.
  Cell cell_of(const JoinKey& key) const;

 private:
  Value code_of(Lowering& lowering, std::span<const Cell> keys) const;

  std::vector<Type> types_;
  bool nulls_equal_;
  std::size_t bits_ = 0;
  std::uint64_t seed_;
};

/// A collected column of codes, as a LookupTable takes it.
inline Column column_of_codes(const Stored& codes) {
  return {codes.element, codes.elements, {}, codes.validity};
}

}  // namespace clrt::detail
