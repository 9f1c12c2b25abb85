#include "runtime/memory/pool.hpp"

#include <algorithm>
#include <bit>

#include "clrt/runtime/error.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

/// The pool holds at most twice the peak in use, and this much more. That is enough to repeat a
/// job without allocating, and keeps jobs of ever new sizes from filling the host app's device.
constexpr std::size_t cache_allowance = 64 * mib;

/// Eight sizes for each power of two, so that at most an eighth is wasted.
std::size_t size_class(std::size_t bytes) {
  return round_up(bytes, std::max<std::size_t>(256, std::bit_floor(bytes) / 8));
}

bool busy_elsewhere(const Block& block, const Timeline* timeline) {
  std::vector<Ticket> conflicts;
  block.history.conflicts(Access::write, timeline, conflicts);
  return !conflicts.empty();
}

const void* host_end(const Block& block) {
  return static_cast<std::byte*>(block.host) + block.bytes;
}

}  // namespace

Pool::Pool(std::string_view operation, std::size_t budget, std::size_t largest_block)
    : operation_(operation), largest_block_(largest_block), stats_{.budget_bytes = budget} {}

std::unique_ptr<Block> Pool::acquire(std::size_t bytes, const Timeline* timeline,
                                     const Create& create) {
  const std::scoped_lock lock{mutex_};
  const std::size_t room = stats_.budget_bytes - stats_.used_bytes;
  if (bytes > room) refuse(bytes, "that exceeds the budget");
  if (bytes > largest_block_) {
    refuse(bytes, concat("the device's largest allocation is ", describe_bytes(largest_block_)));
  }

  const std::size_t rounded = std::min({size_class(bytes), largest_block_, room});
  std::unique_ptr<Block> block = reuse(bytes, rounded, timeline);
  if (!block) block = grow(bytes, rounded, create);
  if (block->host != nullptr) mapped_.emplace(host_end(*block), block->host);
  stats_.used_bytes += block->bytes;
  peak_used_ = std::max(peak_used_, stats_.used_bytes);
  stats_.peak_bytes = std::max(stats_.peak_bytes, stats_.used_bytes + stats_.cached_bytes);
  return block;
}

std::unique_ptr<Block> Pool::reuse(std::size_t bytes, std::size_t rounded,
                                   const Timeline* timeline) {
  // A block that another queue may still be using would tie the two queues together, so it is
  // taken only when the budget has no room for a new one.
  const bool full = stats_.used_bytes + stats_.cached_bytes + rounded > stats_.budget_bytes;
  const auto found = std::ranges::find_if(cache_, [&](const auto& block) {
    return block->bytes >= bytes && block->bytes <= rounded &&
           (full || !busy_elsewhere(*block, timeline));
  });
  if (found == cache_.end()) return nullptr;

  std::unique_ptr<Block> block = std::move(*found);
  cache_.erase(found);
  stats_.cached_bytes -= block->bytes;
  ++stats_.reuses;
  return block;
}

std::unique_ptr<Block> Pool::grow(std::size_t bytes, std::size_t rounded, const Create& create) {
  const std::size_t used = stats_.used_bytes + rounded;
  const std::size_t limit = 2 * std::max(peak_used_, used) + cache_allowance;
  shrink_cache_to(std::min(limit, stats_.budget_bytes) - used);
  try {
    return create(rounded);
  } catch (const OutOfMemory&) {
    shrink_cache_to(0);
  }
  try {
    return create(rounded);
  } catch (const OutOfMemory& error) {
    refuse(bytes, "the driver has no more memory", error.code());
  }
}

void Pool::release(std::unique_ptr<Block> block, bool reusable) noexcept {
  const std::scoped_lock lock{mutex_};
  const std::size_t bytes = block->bytes;
  if (block->host != nullptr) mapped_.erase(host_end(*block));
  stats_.used_bytes -= bytes;
  if (!reusable) return;
  try {
    cache_.push_front(std::move(block));
    stats_.cached_bytes += bytes;
  } catch (const std::bad_alloc&) {
    return;  // the block goes back to the driver instead
  }
}

void Pool::empty_cache() noexcept {
  const std::scoped_lock lock{mutex_};
  shrink_cache_to(0);
}

void Pool::trim() {
  const std::scoped_lock lock{mutex_};
  shrink_cache_to(0);
  stats_.peak_bytes = peak_used_ = stats_.used_bytes;
}

MemoryStats Pool::stats() const {
  const std::scoped_lock lock{mutex_};
  return stats_;
}

bool Pool::maps(const void* host) const {
  const std::scoped_lock lock{mutex_};
  const auto block = mapped_.upper_bound(host);
  return block != mapped_.end() && !std::less{}(host, block->second);
}

void Pool::shrink_cache_to(std::size_t bytes) noexcept {
  while (stats_.cached_bytes > bytes) {
    stats_.cached_bytes -= cache_.back()->bytes;
    cache_.pop_back();
  }
}

void Pool::refuse(std::size_t bytes, std::string_view reason, int code) const {
  throw OutOfMemory(operation_,
                    concat("cannot provide ", describe_bytes(bytes), ": ", reason, "; ",
                           describe_bytes(stats_.used_bytes), " are in use, of a budget of ",
                           describe_bytes(stats_.budget_bytes)),
                    code);
}

}  // namespace clrt::detail
