#include "flow/loop.hpp"

#include <algorithm>
#include <cstring>

#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/error.hpp"
#include "codegen/kernel_cache.hpp"
#include "flow/recorder.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/queue/queue_state.hpp"
#include "runtime/queue/restrictions.hpp"

namespace clrt {
namespace detail {
namespace {

using namespace std::chrono_literals;

/// Long enough to hide a read of the flag, and short enough that nobody notices the overshoot.
constexpr std::chrono::duration<double> batch_time = 4ms;
constexpr std::uint64_t steps_before_poll = 32;

/// The size that would have taken `batch_time`, where `steps` took `elapsed`. It at most doubles,
/// so that a short loop overshoots by few steps.
std::uint64_t adapt(std::uint64_t size, std::uint64_t steps,
                    std::chrono::duration<double> elapsed) {
  const double fitting = static_cast<double>(steps) * (batch_time / (elapsed + 1ns));
  return static_cast<std::uint64_t>(std::clamp(fitting, 1.0, 2.0 * static_cast<double>(size)));
}

/// A flag that is down. A block's address is asked for once, and stays with it in the pool.
RawView new_flag(Queue& queue, bool with_address) {
  const Buffer<std::uint64_t> word{queue, 1};
  std::uint64_t& address = raw_of(word).allocation->block().device_address;
  if (with_address && address == 0) {
    library_kernel(queue, {"flow/locate.cl", {}, 1}, "locate")(queue, 1, word);
    address = clrt::download(queue, word).front();
  }
  clrt::fill(queue, word, 0);
  return as_units(raw_of(word), sizeof(std::uint32_t)).slice(0, 1);
}

}  // namespace

Loop::Loop(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
           const LoopOptions& options, bool fused)
    : queue_(queue),
      max_steps_(max_steps),
      body_(body),
      options_(options),
      fused_(fused),
      flag_readback_(queue.context(), sizeof(std::uint32_t)) {}

Loop::~Loop() {
  for (const auto& recorder : recorders_) recorder->reset();
}

LoopResult Loop::run() {
  require_host_access(queue_, "run a loop");
  // A kernel may have been built before the context's profile fell.
  const bool by_address = state_of(queue_.context()).profiles.top().fixed_addresses;
  flag_ = with_fallback(queue_, [&] { return new_flag(queue_, !fused_ && by_address); });
  std::uint64_t size = 1;
  for (Clock::time_point last = start_; !stopped_ && !ended_by_host_ && !failure_; ++batch_) {
    const std::uint64_t previous_end = enqueued_;
    const std::uint64_t previous_steps = previous_end - confirmed_;
    enqueue_steps(size);
    start_reads();
    if (batch_ != 0) check_batch(batch_ - 1, previous_end);

    const Clock::time_point now = Clock::now();
    size = std::min(adapt(size, previous_steps, now - std::exchange(last, now)),
                    fused_ ? largest_fused_batch : largest_batch);
  }
  if (!stopped_) check_batch(batch_ - 1, enqueued_);

  if (progress_failure_) std::rethrow_exception(progress_failure_);
  // A blocking loop would never have reached a step that failed after the stop.
  if (failure_ && (!stopped_ || confirmed_ > enqueued_)) std::rethrow_exception(failure_);
  return {stopped_ ? LoopEnd::stopped : *ended_by_host_, confirmed_};
}

void Loop::enqueue_steps(std::uint64_t count) {
  for (std::uint64_t done = 0; done < count && !must_end_batch(done);) {
    if (const std::optional<LoopEnd> reason = reason_to_end()) {
      ended_by_host_ = reason;
      return;
    }
    const std::uint64_t steps = fused_ ? std::min(count, max_steps_ - enqueued_) : 1;
    const Step step{{&flag_, enqueued_, fused_ ? steps : 0}, *this};
    try {
      const StepScope scope{queue_, raw_of(step)};
      body_(step);
      if (fused_) require_fused_launch();
    } catch (...) {
      failure_ = std::current_exception();
      return;
    }
    enqueued_ += steps;
    done += steps;
  }
}

/// Where the device keeps up with the host, the last batch's flag has arrived early in this one.
bool Loop::must_end_batch(std::uint64_t steps_in_batch) const {
  if (steps_in_batch == steps_before_poll && batch_ != 0 &&
      flag_readback_.event(batch_ - 1).done() && steps_at_stop(batch_ - 1)) {
    return true;
  }
  return std::ranges::any_of(recorders_,
                             [&](const auto& recorder) { return recorder->is_full(batch_); });
}

void Loop::start_reads() try {
  for (const auto& recorder : recorders_) recorder->start_read(queue_, batch_);
  flag_readback_.start(queue_, batch_, flag_);
} catch (...) {
  // Only the read behind them tells the pool that these steps use the flag.
  state_of(queue_).timeline()->drain();
  throw;
}

void Loop::check_batch(std::size_t batch, std::uint64_t batch_end) {
  flag_readback_.event(batch).wait(options_.wait);
  const std::optional<std::uint64_t> stop = steps_at_stop(batch);
  stopped_ = stop.has_value();
  confirmed_ = stop.value_or(batch_end);
  // A step whose body failed may have stopped the loop, but its records are not to be trusted.
  for (const auto& recorder : recorders_) recorder->deliver(batch, std::min(confirmed_, batch_end));
  try {
    if (options_.progress && !progress_failure_) options_.progress(confirmed_);
  } catch (...) {
    // The batch in flight still runs, so its records are delivered before this comes out.
    progress_failure_ = std::current_exception();
    ended_by_host_ = LoopEnd::cancelled;
  }
}

/// A raised flag holds the low 31 bits of the step's number: see clrt/flow/step.cl.
std::optional<std::uint64_t> Loop::steps_at_stop(std::size_t batch) const {
  std::uint32_t tag = 0;
  std::memcpy(&tag, flag_readback_.bytes(batch), sizeof tag);
  if (tag == 0) return {};
  return confirmed_ + (tag - confirmed_) % (1U << 31U) + 1;
}

inline std::optional<LoopEnd> Loop::reason_to_end() const {
  if (enqueued_ == max_steps_) return LoopEnd::step_limit;
  if (options_.cancel != nullptr && *options_.cancel) return LoopEnd::cancelled;
  if (options_.timeout && Clock::now() - start_ >= *options_.timeout) return LoopEnd::timeout;
  return {};
}

Loop& Loop::of(const Step& step) {
  constexpr std::string_view operation = "record a step";
  require_current(raw_of(step), operation);
  if (step.loop_->fused_) {
    throw InvalidArgument(operation, "a StepLog or Snapshots needs run_until, not run_fused");
  }
  return *step.loop_;
}

RawView Loop::slot(const std::shared_ptr<Recorder>& recorder, const Step& step) {
  if (std::ranges::find(recorders_, recorder) == recorders_.end()) recorders_.push_back(recorder);
  return recorder->slot(batch_, step.index());
}

}  // namespace detail

LoopResult run_until(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
                     const LoopOptions& options) {
  return detail::Loop{queue, max_steps, body, options, /*fused=*/false}.run();
}

LoopResult run_fused(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
                     const LoopOptions& options) {
  return detail::Loop{queue, max_steps, body, options, /*fused=*/true}.run();
}

}  // namespace clrt
