// Drawing and checking large columns on the host, with all of its cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "harness.hpp"

namespace bench {

/// SplitMix64, which is several times as fast as the standard library's generators.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t x = state_ += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30U) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27U) * 0x94d049bb133111ebU;
    return x ^ x >> 31U;
  }
  /// `end` is at most 2^32.
  std::uint32_t below(std::uint64_t end) {
    return static_cast<std::uint32_t>((next() >> 32U) * end >> 32U);
  }
  /// Both ends count.
  int between(int lowest, int highest) {
    return lowest + static_cast<int>(below(highest - lowest + 1));
  }
  /// From 0 to below 1.
  double fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

/// Cuts the numbers below `size` into one range for each core, and works on all at once.
void in_parallel(std::size_t size,
                 const std::function<void(std::size_t first, std::size_t end)>& work);

/// Gives `columns` so many `rows`, and has `draw` fill ranges of them in parallel.
void draw_rows(Run& run, const std::vector<std::vector<int>*>& columns, std::size_t rows,
               const std::function<void(Random&, std::size_t first, std::size_t end)>& draw);

using Numbers = std::vector<std::uint32_t>;

Numbers draw_below(Run& run, std::size_t size, std::uint64_t end);

}  // namespace bench
