#pragma once

#include <optional>

#include "clrt/join/host_join.hpp"
#include "join/host/rows.hpp"
#include "join/keys/key_codec.hpp"

namespace clrt::detail {

/// Some rows of a set of keys, in ascending order, and their keys.
struct Sifted {
  View<const RowId> rows;
  Keys keys;
};

/// A Bloom filter of the build keys. On a CPU a lookup that misses costs a fetch from
/// the far cache and often a mispredicted branch; a sieve is a sixteenth of the table, and has no
/// branch.
class Sieve {
 public:
  /// One for this join, if it would save time: the device is a CPU, and a sample of a long probe
  /// side shows that few of its rows make a pair. Blocks.
  static std::optional<Sieve> if_it_pays(Queue& queue, const LookupTable& table,
                                         const HostRows& probe, const HostRows& build,
                                         const HostJoinOptions& options);
  /// `build` has rows. Does not block.
  Sieve(Queue& queue, const Keys& build, bool nulls_equal);

  /// Every row that has a match, and about one in fifty of the others. `probe` has rows. Blocks.
  Sifted sift(Queue& queue, const Keys& probe) const;

 private:
  KeyCodec codec_;
  Buffer<std::uint32_t> words_;
};

}  // namespace clrt::detail
