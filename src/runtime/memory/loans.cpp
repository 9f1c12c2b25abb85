#include "runtime/memory/loans.hpp"

#include <iterator>

namespace clrt::detail {

Loans::Answer Loans::ask(const void* host, std::size_t bytes) {
  const auto start = reinterpret_cast<std::uintptr_t>(host);
  const std::scoped_lock lock{mutex_};
  const auto beyond = by_start_.lower_bound(start + bytes);
  if (beyond != by_start_.begin()) {
    const auto& [other_start, other] = *std::prev(beyond);
    if (other_start == start && other.end == start + bytes) return {false, other.allocation.lock()};
    if (other.end > start) return {};
  }
  by_start_.emplace(start, Loan{start + bytes});
  return {true};
}

void Loans::wrap(const void* host, const std::shared_ptr<Allocation>& allocation) {
  const std::scoped_lock lock{mutex_};
  by_start_.at(reinterpret_cast<std::uintptr_t>(host)).allocation = allocation;
}

void Loans::end(const void* host) noexcept {
  const std::scoped_lock lock{mutex_};
  by_start_.erase(reinterpret_cast<std::uintptr_t>(host));
}

}  // namespace clrt::detail
