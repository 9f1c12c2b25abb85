#pragma once

#include <atomic>
#include <cstdint>

#include "clrt/runtime/context.hpp"
#include "runtime/command.hpp"

namespace clrt::detail {

/// A context's counters. Thread-safe.
class Tally {
 public:
  using Field = std::uint64_t Counters::*;

  /// Returns the new count.
  std::uint64_t add(Field field, std::uint64_t amount = 1) noexcept {
    return std::atomic_ref{counters_.*field}.fetch_add(amount, std::memory_order_relaxed) + amount;
  }
  void add(const Command& command) noexcept;
  Counters read() noexcept;

 private:
  Counters counters_;
};

}  // namespace clrt::detail
