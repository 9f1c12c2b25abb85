// Pageable memory crosses the bus at a fifth of its rate. Passing it through pinned chunks, which
// several threads fill or drain while another chunk is on the bus, recovers most of the rest.
#pragma once

#include <cstddef>

#include "clrt/runtime/event.hpp"
#include "clrt/runtime/pinned_buffer.hpp"
#include "clrt/runtime/queue.hpp"
#include "clrt/runtime/view.hpp"

namespace clrt::detail {

/// Carries one chunk at a time between the caller's memory and the device.
/// The destructor waits for the chunk in flight.
class Stage {
 public:
  /// For a transfer of `bytes` at `host`, in chunks of at most `chunk_bytes`.
  Stage(const Context& context, const void* host, std::size_t bytes, std::size_t chunk_bytes);
  Stage(Stage&&) noexcept = default;
  ~Stage();

  /// False where pinned memory would gain nothing, or has run out. The device then reaches the
  /// caller's memory directly, which must stay untouched until `finish`.
  bool is_pinned() const noexcept { return pinned_.size() != 0; }

  /// Each first finishes the chunk before, and returns the end of the transfer on `queue`.
  const Event& upload(Queue& queue, const void* source, const RawView& destination);
  const Event& download(Queue& queue, const RawView& source, void* destination);

  /// In a pinned stage, a caller may instead write a chunk to its `memory`, which first finishes
  /// the chunk before, and then upload that.
  std::byte* memory();
  const Event& upload_memory(Queue& queue, const RawView& destination);

  /// Blocks until the chunk has arrived.
  void finish();

 private:
  Context context_;
  PinnedBuffer<std::byte> pinned_;
  Event event_;
  void* undelivered_ = nullptr;  // where the downloaded bytes in `pinned_` belong
  std::size_t undelivered_bytes_ = 0;
};

}  // namespace clrt::detail
