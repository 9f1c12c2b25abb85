#include "join/probe/pending_pairs.hpp"

#include <algorithm>

#include "clrt/primitives/copy.hpp"
#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/error.hpp"
#include "runtime/context/fallback.hpp"

namespace clrt {

Matches detail::PendingPairs::write(Queue& queue, std::uint64_t first, std::uint64_t count) const {
  Matches matches = allocate_matches(queue, count, has_build_rows);
  const std::size_t front = first < probe_pairs ? std::min(count, probe_pairs - first) : 0;
  if (front != 0) {
    const Output output{matches.probe_rows.slice(0, front),
                        matches.build_rows.slice(0, has_build_rows ? front : 0)};
    if (expansion) {
      expansion->write(queue, first, output);
    } else {
      clrt::copy(queue, written.probe_rows.slice(first, front), output.probe_rows);
      if (has_build_rows)
        clrt::copy(queue, written.build_rows.slice(first, front), output.build_rows);
    }
  }
  if (front != count) {
    clrt::fill(queue, matches.probe_rows.slice(front), no_row);
    clrt::copy(queue, unmatched.slice(first + front - probe_pairs, count - front),
               matches.build_rows.slice(front));
  }
  return matches;
}

Matches MatchCursor::next(Queue& queue, std::size_t chunk_size) {
  constexpr std::string_view operation = "write a chunk of a join";
  if (!state_) throw InvalidArgument(operation, "the cursor has been moved from");
  if (chunk_size == 0) throw InvalidArgument(operation, "the chunk size is 0");
  const std::uint64_t count = std::min<std::uint64_t>(chunk_size, size_ - next_);
  Matches chunk = detail::with_fallback(queue, [&] { return state_->write(queue, next_, count); });
  next_ += chunk.size();
  return chunk;
}

}  // namespace clrt
