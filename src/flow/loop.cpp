#include "flow/loop.hpp"

#include <algorithm>
#include <array>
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

using Flag = std::array<std::uint32_t, 3>;
constexpr std::size_t line_words = 32;
constexpr std::uint32_t tag_bit = 1U << 31U;

/// Two cache lines, with a flag that is down. A block's address is asked for once, and stays with
/// it in the pool.
RawView new_flag(Queue& queue, bool with_address, bool with_permits) {
  const Buffer<std::uint32_t> words{queue, 2 * line_words};
  std::uint64_t& address = raw_of(words).allocation->block().device_address;
  if (with_address && address == 0) {
    const View<std::uint64_t> first{as_units(raw_of(words), sizeof address).slice(0, 1)};
    library_kernel(queue, {"flow/locate.cl", {}, 1}, "locate")(queue, 1, first);
    address = clrt::download(queue, first).front();
  }
  clrt::fill(queue, words, 0);
  if (with_permits) clrt::fill(queue, words.slice(1, 2), tag_bit);  // that of step 0
  return raw_of(words);
}

}  // namespace

Loop::Loop(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
           const LoopOptions& options, StepKind kind)
    : queue_(queue),
      max_steps_(max_steps),
      body_(body),
      options_(options),
      kind_(kind),
      team_(kind == StepKind::grid ? team_limits(queue.context()) : TeamLimits{}),
      resident_(kind == StepKind::grid && stays_resident(queue.context(), options.launches)),
      flag_readback_(queue.context(), sizeof(Flag)) {}

Loop::~Loop() {
  for (const auto& recorder : recorders_) recorder->reset();
}

LoopResult Loop::run() {
  require_host_access(queue_, "run a loop");
  // A kernel may have been built before the context's profile fell.
  const bool by_address = state_of(queue_.context()).profiles.top().fixed_addresses;
  const bool permits = options_.stop_when_unchanged;
  const RawView words = with_fallback(
      queue_, [&] { return new_flag(queue_, kind_ != StepKind::fused && by_address, permits); });
  flag_ = words.slice(0, permits ? std::tuple_size_v<Flag> : 1);  // all that the host reads
  roll_ = words.slice(line_words);
  std::uint64_t size = 1;
  for (Clock::time_point last = start_; !stopped_ && !ended_by_host_ && !failure_; ++batch_) {
    const std::uint64_t previous_end = enqueued_;
    const std::uint64_t previous_steps = previous_end - confirmed_;
    enqueue_steps(size);
    start_reads();
    if (batch_ != 0) check_batch(batch_ - 1, previous_end);

    const Clock::time_point now = Clock::now();
    size = std::min(adapt(size, previous_steps, now - std::exchange(last, now)), batch_limit());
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
    const std::uint64_t steps = steps_of_next_call(count - done);
    try {
      if (!call_body(steps)) {
        resident_ = false;
        return;
      }
    } catch (...) {
      failure_ = std::current_exception();
      return;
    }
    enqueued_ += steps;
    done += steps;
  }
}

std::uint64_t Loop::batch_limit() const noexcept {
  if (kind_ == StepKind::fused) return largest_fused_batch;
  return resident_ ? largest_resident_batch : largest_batch;
}

std::uint64_t Loop::steps_of_next_call(std::uint64_t most) const {
  if (kind_ != StepKind::fused && !resident_) return 1;
  most = std::min(most, max_steps_ - enqueued_);
  for (const auto& recorder : recorders_) {
    most = std::min(most, recorder->longest_launch(batch_, enqueued_));
  }
  return most;
}

/// Returns false if it has enqueued nothing, since these steps cannot share a launch after all.
bool Loop::call_body(std::uint64_t steps) {
  if (resident_) clrt::fill(queue_, View<std::uint32_t>{roll_}, 0);
  const Step step{{&flag_, enqueued_, steps, kind_, team_.most_members, team_.patience}, *this};
  const StepScope scope{queue_, raw_of(step)};
  if (kind_ == StepKind::grid) {
    GridBody grid{queue_, resident_};
    body_(step);
    return grid.finish(raw_of(step));
  }
  body_(step);
  if (kind_ == StepKind::fused && !has_launched_steps()) {
    throw InvalidArgument(
        "run fused steps",
        "the body launched no kernel that takes CLRT_FUSED_STEPS, or its range was empty");
  }
  return true;
}

/// Where the device keeps up with the host, the last batch's flag has arrived early in this one.
bool Loop::must_end_batch(std::uint64_t steps_in_batch) const {
  if (steps_in_batch == steps_before_poll && batch_ != 0 &&
      flag_readback_.event(batch_ - 1).done() &&
      steps_at_stop(batch_ - 1, enqueued_ - steps_in_batch)) {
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
  const std::optional<std::uint64_t> stop = steps_at_stop(batch, batch_end);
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

/// A tag holds the low 31 bits of a step's number: see clrt/flow/step.cl.
std::optional<std::uint64_t> Loop::steps_at_stop(std::size_t batch, std::uint64_t batch_end) const {
  Flag flag{};
  std::memcpy(&flag, flag_readback_.bytes(batch), flag_.bytes());
  const auto steps_through = [&](std::uint32_t tag) {
    return confirmed_ + (tag + 1 - confirmed_) % tag_bit;
  };
  if (flag[0] != 0) return steps_through(flag[0]);
  if (!options_.stop_when_unchanged) return {};
  const std::uint64_t permitted = std::max(steps_through(flag[1]), steps_through(flag[2]));
  if (permitted > batch_end) return {};
  return permitted;
}

inline std::optional<LoopEnd> Loop::reason_to_end() const {
  if (enqueued_ == max_steps_) return LoopEnd::step_limit;
  if (options_.cancel != nullptr && *options_.cancel) return LoopEnd::cancelled;
  if (options_.timeout && Clock::now() - start_ >= *options_.timeout) return LoopEnd::timeout;
  return {};
}

Loop& Loop::serving(const std::shared_ptr<Recorder>& recorder, const Step& step) {
  constexpr std::string_view operation = "record a step";
  require_current(raw_of(step), operation);
  Loop& loop = *step.loop_;
  if (loop.kind_ == StepKind::fused) {
    throw InvalidArgument(operation,
                          "a StepLog or Snapshots needs run_until or run_grid, not run_fused");
  }
  if (std::ranges::find(loop.recorders_, recorder) != loop.recorders_.end()) return loop;
  if (loop.kind_ == StepKind::grid && step.index() != 0) {
    throw InvalidArgument(operation, "in run_grid, a StepLog or Snapshots must serve from step 0");
  }
  loop.recorders_.push_back(recorder);
  return loop;
}

RawView Loop::slots(Recorder& recorder, std::uint64_t first, std::uint64_t count) const {
  return recorder.slots(batch_, first, count);
}

}  // namespace detail

LoopResult run_until(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
                     const LoopOptions& options) {
  return detail::Loop{queue, max_steps, body, options, detail::StepKind::single}.run();
}

LoopResult run_fused(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
                     const LoopOptions& options) {
  return detail::Loop{queue, max_steps, body, options, detail::StepKind::fused}.run();
}

LoopResult run_grid(Queue& queue, std::uint64_t max_steps, const std::function<void(Step)>& body,
                    const LoopOptions& options) {
  return detail::Loop{queue, max_steps, body, options, detail::StepKind::grid}.run();
}

}  // namespace clrt
