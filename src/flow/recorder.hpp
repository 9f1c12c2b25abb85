#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "clrt/flow/step_log.hpp"
#include "flow/readback.hpp"

namespace clrt::detail {

/// The ring behind a step log or snapshots. Each batch of steps fills it from the start, and its
/// read is enqueued before the next batch, so no record is overwritten before it has been read.
class Recorder {
 public:
  Recorder(Queue& queue, std::size_t size, std::size_t element_size, std::uint64_t period,
           RawReader reader);

  std::size_t size() const noexcept { return size_; }
  bool is_due(std::uint64_t step) const noexcept { return (step + 1) % period_ == 0; }
  /// For `count` steps from `first`. They replace any from there on, so a step keeps its slot.
  RawView slots(std::size_t batch, std::uint64_t first, std::uint64_t count);
  /// Whether the batch must end, for want of a slot.
  bool is_full(std::size_t batch) const noexcept { return steps_[batch % 2].size() == capacity_; }
  /// The most steps from `first` that one launch may run. A snapshot is taken between launches.
  std::uint64_t longest_launch(std::size_t batch, std::uint64_t first) const noexcept;
  void mark_as_snapshots() noexcept { takes_snapshots_ = true; }

  void start_read(Queue& queue, std::size_t batch);
  /// Hands the reader the batch's records from steps before `end`. The read has ended.
  void deliver(std::size_t batch, std::uint64_t end);
  /// Drops what was not delivered, ready for another loop.
  void reset() noexcept;

 private:
  const std::size_t size_;  // of a record, in elements
  const std::size_t capacity_;
  const std::uint64_t period_;
  bool takes_snapshots_ = false;
  const RawReader reader_;
  const RawView ring_;
  Readback readback_;
  std::array<std::vector<std::uint64_t>, 2> steps_;  // of each record, for both batches in flight
};

}  // namespace clrt::detail
