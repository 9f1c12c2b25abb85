#pragma once

#include <array>
#include <span>
#include <vector>

#include "query/join/join_code.hpp"

namespace clrt::detail {

/// One side of a join that is too large for the device, in host memory and split by a hash of its
/// keys. A part matches only the part of the same number on the other side.
class HostParts {
 public:
  static constexpr std::size_t count = 16;
  /// A part that is still too large after so many is mostly one key.
  static constexpr unsigned most_splits = 3;

  /// `rows` are those of `side`, or what has come of so many earlier `splits` of them. Blocks.
  HostParts(Execution& execution, const Plan& side, const Producer& rows, const JoinCode& code,
            std::span<const std::size_t> keys, unsigned splits);

  Producer producer_of(std::size_t part) const;

 private:
  void add(const Pipeline& numbered);

  Execution& execution_;
  const Schema& schema_;
  std::array<std::vector<Relation>, count> pieces_;
};

}  // namespace clrt::detail
