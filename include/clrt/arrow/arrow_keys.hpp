// Keys of different Arrow types, brought into one so that they compare by value.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "clrt/arrow/arrow_column.hpp"
#include "clrt/join/lookup_table.hpp"

namespace clrt {

namespace detail {
struct ArrowKeyTypesState;
struct ArrowKeysState;
}  // namespace detail

/// The types in which both sides of a join are compared. It does not refer to the columns
/// afterwards. Both functions throw InvalidArgument, naming the types, for columns that cannot be
/// keys or cannot be compared.
class ArrowKeyTypes {
 public:
  /// Those of a table's build keys, for probes of any comparable types. `options` are the table's.
  static ArrowKeyTypes of_table(const std::vector<ArrowColumn>& build,
                                const TableOptions& options = {});
  /// Where both sides are known: those that leave the least to convert.
  static ArrowKeyTypes of_join(const std::vector<ArrowColumn>& probe,
                               const std::vector<ArrowColumn>& build,
                               const TableOptions& options = {});

 private:
  friend detail::Internals;
  ArrowKeyTypes() = default;

  std::shared_ptr<const detail::ArrowKeyTypesState> state_;
};

/// One side's key columns in those types. A value that its new type cannot hold exactly matches
/// nothing. Columns that need no conversion are used in place.
class ArrowKeys {
 public:
  /// Throws InvalidArgument, naming both types, if a column cannot be compared with its own.
  ArrowKeys(const std::vector<ArrowColumn>& columns, const ArrowKeyTypes& types);

  /// They keep their memory alive. Their columns are for joining with other keys of the
  /// same `types`; how many they are, and what they hold, is not promised.
  HostKeys host() const;

 private:
  friend detail::Internals;
  std::shared_ptr<const detail::ArrowKeysState> state_;
};

/// A hash of each row's key, for splitting a join among processes or machines. Keys that compare
/// equal have one hash, whatever their types, and so do nulls. It may differ between releases.
/// Throws InvalidArgument for columns that cannot be a key.
std::vector<std::uint64_t> hash_keys(const std::vector<ArrowColumn>& columns);

}  // namespace clrt
