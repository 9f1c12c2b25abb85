#pragma once

#include <cstdint>
#include <span>

#include "clrt/join/host_keys.hpp"

namespace clrt::detail {

/// Some rows of one side of a host join, in ascending order: a range of them, or a list.
/// It refers to the keys and to the list.
class HostRows {
 public:
  explicit HostRows(const HostKeys& keys) : keys_(&keys), size_(keys.size()) {}

  /// Other rows of the same keys.
  HostRows listed(std::span<const RowId> rows) const;
  HostRows slice(std::size_t first, std::size_t count) const;

  std::size_t size() const noexcept { return size_; }
  /// The place of row `i` in the whole input.
  RowId operator[](std::size_t i) const noexcept {
    return list_ != nullptr ? list_[first_ + i] : static_cast<RowId>(first_ + i);
  }

  /// About what `to_device` takes.
  std::size_t key_bytes() const;
  /// A range is borrowed, and a list is gathered into a copy.
  Keys to_device(Queue& queue) const;

  /// These two take a null as equal to a null.
  std::uint64_t hash(std::size_t i, std::uint64_t seed) const noexcept;
  bool same_key(std::size_t i, const HostRows& other, std::size_t j) const noexcept;
  bool has_null(std::size_t i) const noexcept;

 private:
  const HostKeys* keys_;
  const RowId* list_ = nullptr;
  std::size_t first_ = 0;
  std::size_t size_;
};

/// The finaliser of SplitMix64: each bit of the result depends on every bit of `bits`.
constexpr std::uint64_t stir_bits(std::uint64_t bits) noexcept {
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31U;
}

}  // namespace clrt::detail
