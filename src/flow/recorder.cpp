#include "flow/recorder.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "flow/loop.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/transfer/device_commands.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t ring_bytes = 1 * mib;

/// A log's ring starts inside its buffer, so that a kernel that takes no offset is refused in the
/// first step, and not in whichever first has a second slot.
RawView allocate_ring(Queue& queue, std::size_t size, std::size_t element_size, bool is_log) {
  const std::size_t lead = is_log ? 1 : 0;
  return allocate(queue, lead + size, element_size).slice(lead);
}

void require_recorder(const std::shared_ptr<Recorder>& recorder) {
  if (!recorder)
    throw InvalidArgument("record a step", "the StepLog or Snapshots has been moved from");
}

}  // namespace

Recorder::Recorder(Queue& queue, std::size_t size, std::size_t element_size, std::uint64_t period,
                   RawReader reader)
    : size_(size),
      capacity_(std::clamp<std::size_t>(ring_bytes / element_size / size, 1, Loop::largest_batch)),
      period_(period),
      reader_(std::move(reader)),
      ring_(allocate_ring(queue, capacity_ * size, element_size, size == 1)),
      readback_(queue.context(), ring_.bytes()) {}

RawView Recorder::slot(std::size_t batch, std::uint64_t step) {
  std::vector<std::uint64_t>& steps = steps_[batch % 2];
  if (steps.empty() || steps.back() != step) steps.push_back(step);
  return ring_.slice((steps.size() - 1) * size_, size_);
}

void Recorder::start_read(Queue& queue, std::size_t batch) {
  readback_.start(queue, batch, ring_.slice(0, steps_[batch % 2].size() * size_));
}

void Recorder::deliver(std::size_t batch, std::uint64_t end) {
  std::vector<std::uint64_t>& steps = steps_[batch % 2];
  for (std::size_t i = 0; i < steps.size() && steps[i] < end; ++i) {
    reader_(steps[i], readback_.bytes(batch) + i * size_ * ring_.element_size);
  }
  steps.clear();
}

void Recorder::reset() noexcept {
  for (auto& steps : steps_) steps.clear();
}

std::shared_ptr<Recorder> make_recorder(Queue& queue, std::size_t size, std::size_t element_size,
                                        std::uint64_t period, RawReader reader) {
  if (size == 0 || period == 0) {
    throw InvalidArgument("take snapshots", "their size and their period must be at least 1");
  }
  return std::make_shared<Recorder>(queue, size, element_size, period, std::move(reader));
}

RawView record_slot(const std::shared_ptr<Recorder>& recorder, const Step& step) {
  require_recorder(recorder);
  return Loop::of(step).slot(recorder, step);
}

void record_copy(const std::shared_ptr<Recorder>& recorder, const Step& step, const RawView& view) {
  require_recorder(recorder);
  Loop& loop = Loop::of(step);
  require_same_size("take a snapshot", view.size, recorder->size());
  if (recorder->is_due(step.index()))
    driver_copy_aside(loop.queue(), view, loop.slot(recorder, step));
}

}  // namespace clrt::detail
