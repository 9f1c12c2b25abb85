#pragma once

#include <array>
#include <cstdint>

#include "harness.hpp"

namespace bench {

/// How keys follow from their numbers. The last four are for 64-bit keys.
enum class Pattern { scattered, consecutive, strided, high_bits, equal_halves, swapped_halves };

/// Which build keys the probe rows ask for.
enum class Demand { uniform, zipf, ascending };

struct Workload {
  const char* name;
  std::size_t distinct_keys;
  std::size_t rows_per_key;
  std::size_t probe_rows;
  std::size_t probes_per_match;
  Pattern pattern = Pattern::scattered;
  Demand demand = Demand::uniform;
  /// Build rows that share one more key, which the first four probe rows ask for.
  std::size_t hot_rows = 0;

  /// Divided by `--shrink`.
  Workload scaled(const Run& run) const;
};

inline constexpr Workload sparse_keys{"sparse", 64 * mebi, 1, 256 * mebi, 1};
inline constexpr Workload star_keys{"star", 1 * mebi, 1, 256 * mebi, 1};
inline constexpr Workload string_keys{"strings", 16 * mebi, 1, 64 * mebi, 1};
inline constexpr std::array headline_workloads{
    sparse_keys, Workload{"dense", 64 * mebi, 1, 256 * mebi, 1, Pattern::consecutive}, star_keys,
    Workload{"selective", 16 * mebi, 1, 256 * mebi, 16},
    Workload{"many", 8 * mebi, 8, 32 * mebi, 1}};
inline constexpr std::array skewed_workloads{
    Workload{"zipf", 64 * mebi, 1, 256 * mebi, 1, Pattern::scattered, Demand::zipf},
    Workload{"sorted_probe", 64 * mebi, 1, 256 * mebi, 1, Pattern::consecutive, Demand::ascending},
    Workload{"hot_key", 4 * mebi, 8, 32 * mebi, 2, Pattern::scattered, Demand::uniform, 32 * mebi}};

/// A workload's two columns, in random order, and an exact check of their join.
template <class Key>
class JoinData {
 public:
  JoinData(Run& run, const Workload& workload);

  /// Draws new keys.
  void draw();
  /// Gives each probe row that matches nothing a key that does, and returns bits that make it null.
  clrt::Validity make_misses_null();
  /// Verifies that `matches` holds each pair of an inner, left, semi or anti join once, and nothing
  /// else.
  void check(const clrt::Matches& matches, clrt::JoinKind kind = clrt::JoinKind::inner);

  /// Of the inner join.
  std::uint64_t pairs() const noexcept { return pairs_; }

  clrt::Buffer<Key> build;
  clrt::Buffer<Key> probe;

 private:
  Run& run_;
  Workload workload_;
  clrt::Program program_;
  clrt::Buffer<std::uint32_t> seen_;
  clrt::Buffer<std::uint32_t> counter_;
  std::uint64_t seed_ = 0;
  std::uint64_t matched_rows_ = 0;
  std::uint64_t pairs_ = 0;
};

/// Each key as a string of 16 letters.
template <class Key>
clrt::Column spelled(Run& run, const clrt::View<const Key>& keys);

void add_join_columns_benchmarks(const Add& add);
void add_first_join_benchmarks(const Add& add);
void add_sweep_benchmarks(const Add& add);

}  // namespace bench
