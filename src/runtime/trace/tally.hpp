#pragma once

#include <atomic>
#include <cstdint>

#include "clrt/runtime/context.hpp"
#include "runtime/queue/command.hpp"

namespace clrt::detail {

/// A context's counters. Thread-safe.
class Tally {
 public:
  using Field = std::uint64_t Counters::*;

  void add(Field field, std::uint64_t amount = 1) noexcept {
    std::atomic_ref{counters_.*field}.fetch_add(amount, std::memory_order_relaxed);
  }
  void add(const Command& command) noexcept;
  Counters read() noexcept;

 private:
  Counters counters_;
};

}  // namespace clrt::detail
