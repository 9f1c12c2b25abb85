#pragma once

#include <array>
#include <cstddef>

#include "clrt/runtime/async_transfer.hpp"

namespace clrt::detail {

/// Reads what a batch of steps left on the device. Two batches are in flight, so it has a pinned
/// half for each. The destructor waits for both.
class Readback {
 public:
  Readback(const Context& context, std::size_t bytes)
      : halves_{PinnedBuffer<std::byte>{context, bytes}, PinnedBuffer<std::byte>{context, bytes}} {}
  Readback(const Readback&) = delete;
  Readback& operator=(const Readback&) = delete;
  ~Readback() {
    for (const Event& event : events_) settle(event);
  }

  void start(Queue& queue, std::size_t batch, const RawView& view) {
    events_[batch % 2] = start_download(queue, view, halves_[batch % 2].data(), view.size);
  }
  const Event& event(std::size_t batch) const noexcept { return events_[batch % 2]; }
  /// Valid from the end of the batch's event until the batch after next starts.
  const std::byte* bytes(std::size_t batch) const noexcept { return halves_[batch % 2].data(); }

 private:
  std::array<PinnedBuffer<std::byte>, 2> halves_;
  std::array<Event, 2> events_;
};

}  // namespace clrt::detail
