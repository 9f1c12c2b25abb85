// Values from inside a loop. The reader gets each exactly once and in order, on the loop's thread,
// while the device works on later steps. A slow reader slows the loop and loses nothing, and
// nothing from past the stop is delivered. All has been delivered when `run_until` returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "clrt/flow/run_until.hpp"

namespace clrt {

namespace detail {

class Recorder;
using RawReader = std::function<void(std::uint64_t step, const void* elements)>;

/// Of records that are `size` elements each, from every `period`-th step.
std::shared_ptr<Recorder> make_recorder(Queue& queue, std::size_t size, std::size_t element_size,
                                        std::uint64_t period, RawReader reader);
RawView record_slot(const std::shared_ptr<Recorder>& recorder, const Step& step);
void record_copy(const std::shared_ptr<Recorder>& recorder, const Step& step, const RawView& view);

}  // namespace detail

/// A record from every step, written by the step's own kernels. Serves one loop at a time.
template <class Record>
class StepLog {
 public:
  using Reader = std::function<void(std::uint64_t step, const Record& record)>;

  StepLog(Queue& queue, Reader reader)
      : recorder_(detail::make_recorder(
            queue, 1, sizeof(Record), 1,
            [read = std::move(reader)](std::uint64_t step, const void* record) {
              read(step, *static_cast<const Record*>(record));
            })) {}

  /// This step's record, as a view of one element that a kernel of the step must write. A step that
  /// does not ask for it has no record. In `run_grid` the view has an element for each step that
  /// the call stands for, at `clrt_slot`, and `set` takes it as it would one.
  View<Record> record(const Step& step) {
    return View<Record>{detail::record_slot(recorder_, step)};
  }

 private:
  std::shared_ptr<detail::Recorder> recorder_;
};

/// Copies of a buffer from every `period`-th step, with no change to the kernels.
template <class T>
class Snapshots {
 public:
  /// `elements` are valid during the call.
  using Reader = std::function<void(std::uint64_t step, const T* elements)>;

  Snapshots(Queue& queue, std::size_t size, std::uint64_t period, Reader reader)
      : recorder_(detail::make_recorder(
            queue, size, sizeof(T), period,
            [read = std::move(reader)](std::uint64_t step, const void* elements) {
              read(step, static_cast<const T*>(elements));
            })) {}

  /// Call it in each step. In steps period - 1, 2 * period - 1, and so on, it takes `view` as the
  /// kernels enqueued so far leave it. In `run_grid`, it takes it as the whole step leaves it.
  void take(const Step& step, const View<const T>& view) {
    detail::record_copy(recorder_, step, detail::raw_of(view));
  }

 private:
  std::shared_ptr<detail::Recorder> recorder_;
};

}  // namespace clrt
