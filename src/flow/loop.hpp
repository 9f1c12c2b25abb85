#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "clrt/flow/run_until.hpp"
#include "flow/grid_body.hpp"
#include "flow/readback.hpp"

namespace clrt::detail {

class Recorder;

/// One run of a loop. Steps are enqueued in batches, each followed by a read of the flag. The host
/// looks at a batch's flag only once the next batch is enqueued, so the device never runs dry.
class Loop {
 public:
  static constexpr std::uint64_t largest_batch = 2048;
  static constexpr std::uint64_t largest_resident_batch = 8192;
  static constexpr std::uint64_t largest_fused_batch = 65536;

  Loop(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
       const LoopOptions& options, StepKind kind);
  ~Loop();

  LoopResult run();

  /// The loop of `step`, which serves the recorder from then on. Throws if it cannot.
  static Loop& serving(const std::shared_ptr<Recorder>& recorder, const Step& step);
  Queue& queue() const noexcept { return queue_; }
  RawView slots(Recorder& recorder, std::uint64_t first, std::uint64_t count) const;

 private:
  using Clock = std::chrono::steady_clock;

  void enqueue_steps(std::uint64_t count);
  std::uint64_t batch_limit() const noexcept;
  std::uint64_t steps_of_next_call(std::uint64_t most) const;
  bool call_body(std::uint64_t steps);
  bool must_end_batch(std::uint64_t steps_in_batch) const;
  void start_reads();
  void check_batch(std::size_t batch, std::uint64_t batch_end);
  std::optional<std::uint64_t> steps_at_stop(std::size_t batch, std::uint64_t batch_end) const;
  std::optional<LoopEnd> reason_to_end() const;

  Queue& queue_;
  const std::uint64_t max_steps_;
  const std::function<void(Step)>& body_;
  const LoopOptions& options_;
  const StepKind kind_;
  const TeamLimits team_;
  bool resident_;  // a run_grid that has many steps in a launch
  const Clock::time_point start_ = Clock::now();

  RawView flag_;            // see clrt/flow/step.cl
  RawView roll_;            // behind it: see clrt/flow/team.cl
  Readback flag_readback_;  // waits for the steps in flight, so it is destroyed before the flag
  std::vector<std::shared_ptr<Recorder>> recorders_;

  std::size_t batch_ = 0;  // the one being enqueued
  std::uint64_t enqueued_ = 0;
  std::uint64_t confirmed_ = 0;  // steps that are known to have taken effect
  bool stopped_ = false;
  std::optional<LoopEnd> ended_by_host_;
  std::exception_ptr failure_;  // of the body, in step `enqueued_`
  std::exception_ptr progress_failure_;
};

}  // namespace clrt::detail
