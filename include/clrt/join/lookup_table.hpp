#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include "clrt/runtime/argument.hpp"
#include "clrt/runtime/buffer.hpp"

namespace clrt {

/// A position in a column of keys. Each side of a join has at most 2^32 - 2 rows.
using RowId = std::uint32_t;

/// A column of keys: a view of signed or unsigned 32- or 64-bit integers. Every value is a key.
class Keys {
 public:
  template <class T>
  Keys(const View<const T>& view) : raw_(view.raw()), type_(detail::ValueType::of<T>()) {
    static_assert(std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                  "keys are 32- or 64-bit integers");
  }

  const detail::RawView& raw() const noexcept { return raw_; }
  detail::ValueType type() const noexcept { return type_; }

 private:
  detail::RawView raw_;
  detail::ValueType type_;
};

/// The result of a join, on the device: pair i is (probe_rows[i], build_rows[i]).
struct Matches {
  Buffer<RowId> probe_rows;
  Buffer<RowId> build_rows;

  std::size_t size() const noexcept { return probe_rows.size(); }
};

/// The build rows, grouped by key. Group g is rows[offsets[g]] up to rows[offsets[g + 1]], in
/// ascending order. The groups themselves come in no promised order.
struct KeyGroups {
  View<const RowId> offsets;
  View<const RowId> rows;
};

struct ProbeOptions {
  /// Sorts the pairs by probe row, then by build row. Otherwise the order may differ between runs.
  bool ordered = false;
};

/// The build side of a hash join. Keys may repeat; the table picks its layout from what it finds.
/// It never changes once built, so any number of queues and threads may probe it at once.
class LookupTable {
 public:
  /// Blocks while it inspects the keys. It does not refer to them afterwards.
  LookupTable(Queue& queue, const Keys& keys);

  /// The number of build rows, and of different keys among them.
  std::size_t size() const;
  std::size_t distinct_keys() const;

  /// The inner join: every pair of a probe row and a build row with equal keys. Blocks until their
  /// number is known. Throws InvalidArgument if the keys' type is not the table's, and OutOfMemory,
  /// with the number, if the pairs do not fit.
  Matches probe(Queue& queue, const Keys& keys, const ProbeOptions& options = {}) const;

  /// The number of pairs that `probe` would give, without writing them. Blocks.
  std::uint64_t count(Queue& queue, const Keys& keys) const;

  /// Does not block.
  KeyGroups groups(Queue& queue) const;

 private:
  struct State;
  const State& state() const;

  std::shared_ptr<const State> state_;
};

}  // namespace clrt
