#pragma once

#include <cstdint>
#include <vector>

#include "arrow/type.hpp"
#include "clrt/join/host_keys.hpp"

namespace clrt::detail {

/// A code for each row of a flat column of numbers or times. Equal values have one code, whatever
/// their types and units. So, rarely, have different ones.
std::vector<std::uint64_t> residues(const HostColumn& column, const ArrowType& type);

}  // namespace clrt::detail
