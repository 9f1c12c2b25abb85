#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "clrt/join/lookup_table.hpp"

namespace clrt::detail {

/// Turns keys of any columns into the 32- or 64-bit codes that a KeyIndex takes. Keys of up to 64
/// bits are packed, so that equal codes are equal keys. Others become fingerprints, whose matches
/// have to be verified. Nothing here blocks.
class KeyCodec {
 public:
  KeyCodec(const Keys& build, bool nulls_equal);

  /// Throws InvalidArgument unless `probe` has the build keys' columns.
  void check(const Keys& probe) const;

  /// The column itself, where that will do. `keys` has rows.
  RawView encode(Queue& queue, const Keys& keys) const;
  /// Whether the key's two columns are, as they stand, the low and the high halves of its codes.
  bool is_two_halves() const noexcept;
  bool signed_codes() const noexcept;
  bool fingerprints() const noexcept { return bits_ > 64; }
  /// Changes all fingerprints, and returns true, unless it has done so before.
  bool seed_fingerprints(std::uint64_t seed) noexcept;
  bool is_seeded() const noexcept { return seed_.has_value(); }
  /// The type of the key, if it is one column of integers whose nulls match nothing.
  const ColumnType* plain_integer() const noexcept;

  /// Whether `keys` may have rows that match nothing whatever their codes say.
  bool has_dead_nulls(const Keys& keys) const noexcept;
  /// Sets those rows' entries to no_row.
  void drop_dead_nulls(Queue& queue, const Keys& keys, const View<RowId>& entries) const;

 private:
  struct Field {
    ColumnType type;
    bool nulls_match;  ///< If so, null has a code, which takes one more bit.

    std::size_t value_bits() const noexcept { return 8 * element_size(type); }
    std::size_t bits() const noexcept { return value_bits() + (nulls_match ? 1 : 0); }
  };

  bool is_its_own_code() const noexcept;

  std::vector<Field> fields_;
  std::size_t bits_ = 0;
  std::optional<std::uint64_t> seed_;
};

/// Sets to no_row the entries whose key in `build` is not that of their row in `keys`. Without
/// groups, an entry is a build row.
void verify_entries(Queue& queue, const Keys& keys, const Keys& build, const KeyGroups& groups,
                    const View<RowId>& entries);

}  // namespace clrt::detail
