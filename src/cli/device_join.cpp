#include "cli/device_join.hpp"

#include <algorithm>
#include <span>

#include "clrt/runtime/transfer.hpp"
#include "clrt/runtime/zero_copy.hpp"

namespace clrt::cli {
namespace {

/// The most keys, and the most pairs, in a batch. Only a single left row can exceed it, with at
/// most one pair for each right row.
constexpr std::size_t batch_limit = 1 << 20;

Keys borrow_all(Queue& queue, const KeyColumn& column) {
  return std::visit([&](const auto& values) { return Keys{borrow(queue, values)}; }, column.values);
}

/// Up to `count` keys from `first`.
Keys upload_part(Queue& queue, const KeyColumn& column, std::size_t first, std::size_t count) {
  count = std::min(count, column.rows.size() - first);
  return std::visit(
      [&](const auto& values) {
        return Keys{upload(queue, std::span{values}.subspan(first, count))};
      },
      column.values);
}

/// Turns positions among the keys from `first` into rows of their table.
std::vector<RowId> table_rows(Queue& queue, const View<const RowId>& positions,
                              const KeyColumn& column, std::size_t first) {
  std::vector<RowId> rows = download(queue, positions);
  for (RowId& row : rows) row = column.rows[first + row];
  return rows;
}

}  // namespace

DeviceJoin::DeviceJoin(Queue& queue, const JoinKeys& keys)
    : queue_(queue),
      keys_(keys),
      table_(queue, borrow_all(queue, keys.right)),
      batch_keys_(batch_limit) {}

std::uint64_t DeviceJoin::count() {
  std::uint64_t pairs = 0;
  for (std::size_t first = 0; first < keys_.left.rows.size(); first += batch_limit) {
    pairs += table_.count(queue_, upload_part(queue_, keys_.left, first, batch_limit));
  }
  return pairs;
}

RowPairs DeviceJoin::next_batch() {
  const Keys keys = upload_next_keys();
  const Matches matches = table_.probe(queue_, keys, {.ordered = true});
  RowPairs pairs{table_rows(queue_, matches.probe_rows, keys_.left, next_key_),
                 table_rows(queue_, matches.build_rows, keys_.right, 0)};
  next_key_ += keys.size();
  if (pairs.size() <= batch_limit / 2) batch_keys_ = std::min(2 * batch_keys_, batch_limit);
  return pairs;
}

/// Halves the batch until its pairs fit. The size carries over, so most batches are counted once.
Keys DeviceJoin::upload_next_keys() {
  const bool one_pair_a_key = table_.distinct_keys() == table_.size();
  while (true) {
    Keys keys = upload_part(queue_, keys_.left, next_key_, batch_keys_);
    const std::size_t size = keys.size();
    if (one_pair_a_key || size <= 1 || table_.count(queue_, keys) <= batch_limit) return keys;
    batch_keys_ = size / 2;
  }
}

}  // namespace clrt::cli
