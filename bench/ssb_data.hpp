// The tables of the Star Schema Benchmark at scale factor 16, which `--shrink` divides. Every
// column is a 32-bit integer, and its name starts with its table's: lo_, d_, c_, s_ or p_.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness.hpp"

namespace bench::ssb {

enum class Keys : std::uint8_t {
  dense,   ///< From 1, or dates such as 19920101. Foreign keys are uniform.
  sparse,  ///< Scattered over 32 bits.
  skewed,  ///< Dense, and the n-th most frequent foreign key has a share of about 1 / n.
};

// Names are codes from 0. Each level of a hierarchy divides the one above it evenly.
constexpr int regions = 5;
constexpr int nations_per_region = 5;
constexpr int cities_per_nation = 10;
constexpr int makers = 5;
constexpr int categories_per_maker = 5;
constexpr int brands_per_category = 40;

using Columns = std::map<std::string, std::vector<int>>;

/// Draws and saves them, unless the last call was for the same `keys`.
const Columns& columns(Run& run, Keys keys);

}  // namespace bench::ssb
