#include "tool/join/pairs.hpp"

#include <atomic>

#include "clrt/join/host_join.hpp"
#include "clrt/runtime/zero_copy.hpp"
#include "tool/files/progress.hpp"

namespace clrt::tool {
namespace {

constexpr std::size_t chunk_size = 1 << 20;

void join_in_order(Queue& queue, const HostKeys& left, const HostKeys& right,
                   HostJoinOptions options, const Pairs::Consumer& consume) {
  options.ordered = true;
  options.chunk_size = chunk_size;
  const auto map = [&](const Matches& chunk) {
    const Mapping<RowId> left_rows{queue, chunk.probe_rows};
    const Mapping<RowId> right_rows{queue, chunk.build_rows};
    consume(left_rows, right_rows);
  };
  join(queue, left, right, map, options);
}

void append(std::vector<RowId>& rows, std::span<const RowId> more) {
  rows.insert(rows.end(), more.begin(), more.end());
}

}  // namespace

Pairs::Pairs(Queue& queue, const JoinKeys& keys, JoinKind kind)
    : queue_(queue), left_keys_(view_of(keys.left)), right_keys_(view_of(keys.right)), kind_(kind) {
  if (!hold_all()) {
    size_ = join(queue, left_keys_, right_keys_, nullptr, {.kind = kind}).size;
    matched_.assign(left_keys_.size(), false);
    for (const RowId row : rows_with_match(queue, left_keys_, right_keys_)) matched_[row] = true;
    return;
  }
  size_ = left_.size();
  const bool lists_misses = kind == JoinKind::anti;
  matched_.assign(left_keys_.size(), lists_misses);
  for (std::size_t i = 0; i < left_.size(); ++i) {
    if (left_[i] == no_row || (!right_.empty() && right_[i] == no_row)) continue;
    matched_[left_[i]] = !lists_misses;
  }
}

bool Pairs::hold_all() {
  const std::size_t most = left_keys_.size() + right_keys_.size() + chunk_size;
  left_.reserve(left_keys_.size());
  right_.reserve(left_keys_.size());
  Progress progress{"Joining", 100};
  const auto show = [&](double done) { progress.update(static_cast<std::uint64_t>(100 * done)); };
  std::atomic<bool> is_too_long = false;
  join_in_order(queue_, left_keys_, right_keys_,
                {.kind = kind_, .cancel = &is_too_long, .progress = show},
                [&](std::span<const RowId> left, std::span<const RowId> right) {
                  append(left_, left);
                  append(right_, right);
                  is_too_long = left_.size() > most;
                });
  return !is_too_long;
}

Pairs::Fan Pairs::widest_fan() const {
  // The last run is left out, as it may go on.
  Fan widest;
  for (std::size_t start = 0, end = 0; end < left_.size(); ++end) {
    if (left_[end] == left_[start]) continue;
    if (end - start > widest.matches) widest = {left_[start], end - start};
    start = end;
  }
  return widest;
}

void Pairs::for_each_chunk(const Consumer& consume) const {
  if (is_held()) return consume(left_, right_);
  join_in_order(queue_, left_keys_, right_keys_, {.kind = kind_}, consume);
}

std::vector<RowId> rows_with_match(Queue& queue, const HostKeys& keys, const HostKeys& others) {
  std::vector<RowId> rows;
  join_in_order(queue, keys, others, {.kind = JoinKind::semi},
                [&](std::span<const RowId> more, std::span<const RowId>) { append(rows, more); });
  return rows;
}

}  // namespace clrt::tool
