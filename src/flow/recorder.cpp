#include "flow/recorder.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "flow/grid_body.hpp"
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

RawView Recorder::slots(std::size_t batch, std::uint64_t first, std::uint64_t count) {
  std::vector<std::uint64_t>& steps = steps_[batch % 2];
  while (!steps.empty() && steps.back() >= first) steps.pop_back();
  const std::size_t taken = steps.size();
  for (std::uint64_t i = 0; i < count; ++i) steps.push_back(first + i);
  return ring_.slice(taken * size_, count * size_);
}

std::uint64_t Recorder::longest_launch(std::size_t batch, std::uint64_t first) const noexcept {
  return takes_snapshots_ ? period_ - first % period_ : capacity_ - steps_[batch % 2].size();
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
  const RawView slots =
      Loop::serving(recorder, step).slots(*recorder, step.index(), raw_of(step).count);
  if (GridBody* body = GridBody::current()) body->records.push_back(slots);
  return slots;
}

void record_copy(const std::shared_ptr<Recorder>& recorder, const Step& step, const RawView& view) {
  require_recorder(recorder);
  recorder->mark_as_snapshots();
  Loop& loop = Loop::serving(recorder, step);
  require_same_size("take a snapshot", view.size, recorder->size());
  const std::uint64_t last = step.index() + raw_of(step).count - 1;
  const auto take = [&loop, recorder, view, last] {
    if (recorder->is_due(last))
      driver_copy_aside(loop.queue(), view, loop.slots(*recorder, last, 1));
  };
  if (GridBody* body = GridBody::current()) {
    body->snapshots.emplace_back(take);
  } else {
    take();
  }
}

}  // namespace clrt::detail
