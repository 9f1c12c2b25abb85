#pragma once

#include <cstdint>
#include <optional>

#include "clrt/runtime/context.hpp"

namespace clrt::detail {

/// Whether a table is cut into slices, and the memory in which kernels work on one. Slices in local
/// memory may be chained, if the table is for one probe.
enum class Slicing { none, global, local, chained };

/// What all the hash tables of one context share.
struct TablePolicy {
  /// Random, so that nobody can make keys that collide.
  std::uint64_t seed = draw_seed();
  /// For tests and benchmarks: the slicing of every table, and a way to equal fingerprints.
  std::optional<Slicing> forced_slicing;
  std::uint64_t fingerprint_mask = ~std::uint64_t{0};

  static std::uint64_t draw_seed();
};

TablePolicy& table_policy(const Context& context);

}  // namespace clrt::detail
