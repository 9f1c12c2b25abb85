// Kernels, and loops of them.
#include <algorithm>
#include <vector>

#include "c_api/boundary.hpp"
#include "clrt/flow/run_until.hpp"
#include "clrt/runtime/program.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/launch/kernel_state.hpp"

using namespace clrt;
using namespace clrt::c_api;

// NOLINTBEGIN(readability-identifier-naming)
struct clrt_kernel : Kernel {};
struct clrt_step : Step {};
// NOLINTEND(readability-identifier-naming)

namespace {

using detail::Argument;
using detail::ValueType;

ValueType value_type_of(ColumnType type) {
  const std::size_t size = detail::element_size(type);
  if (detail::is_floating(type)) return {ValueType::floating, size};
  return {detail::is_signed_integer(type) ? ValueType::signed_integer : ValueType::unsigned_integer,
          size};
}

Argument argument_of(const clrt_argument& given) {
  if ((given.buffer != nullptr) + (given.step != nullptr) + (given.value != nullptr) +
          (given.local_size != 0) !=
      1) {
    refuse("each clrt_argument takes exactly one of a buffer, a step, a value and a local size");
  }
  if (given.step != nullptr) return detail::argument_for<Step>(*given.step);
  if (given.value != nullptr) {
    return {Argument::value, value_type_of(column_type(given.type)), given.value};
  }
  if (given.local_size != 0) {
    return {Argument::local, value_type_of(column_type(given.type)), &given.local_size};
  }
  return {given.buffer->read_only ? Argument::read_only_view : Argument::view,
          value_type_of(given.buffer->type), &given.buffer->view};
}

std::optional<std::chrono::steady_clock::duration> timeout_of(double seconds) {
  constexpr double century = 3.2e9;  // longer would overflow the clock
  if (!(seconds >= 0)) refuse("the timeout is negative, or not a number");
  if (seconds == 0) return {};
  return std::chrono::duration_cast<std::chrono::steady_clock::duration>(
      std::chrono::duration<double>{std::min(seconds, century)});
}

Wait wait_of(clrt_wait wait) {
  return enumerator(wait, "clrt_wait", CLRT_WAIT_DRIVER, {Wait::driver, Wait::sleep});
}

clrt_loop_end loop_end(LoopEnd end) {
  switch (end) {
    case LoopEnd::stopped:
      return CLRT_LOOP_STOPPED;
    case LoopEnd::step_limit:
      return CLRT_LOOP_STEP_LIMIT;
    case LoopEnd::timeout:
      return CLRT_LOOP_TIMEOUT;
    case LoopEnd::cancelled:
      break;
  }
  return CLRT_LOOP_CANCELLED;
}

}  // namespace

clrt_status clrt_kernel_create(const clrt_context* context, const char* source, const char* name,
                               clrt_kernel** kernel) {
  return create(kernel, "kernel", [&] {
    required(source, "source");
    required(name, "name");
    return Program{required(context, "context"), source}.kernel(name);
  });
}

clrt_status clrt_launch(clrt_queue* queue, const clrt_kernel* kernel, size_t work_items,
                        size_t group_size, const clrt_argument* arguments, size_t argument_count) {
  return status_of([&] {
    if (argument_count != 0) required(arguments, "arguments");
    std::vector<Argument> described(argument_count);
    std::transform(arguments, arguments + argument_count, described.begin(), argument_of);
    const Range range{work_items};
    detail::state_of<Kernel>(required(kernel, "kernel"))
        .launch(required(queue, "queue"), group_size != 0 ? range.in_groups_of(group_size) : range,
                described);
  });
}

void clrt_kernel_release(clrt_kernel* kernel) { delete kernel; }

clrt_status clrt_run_until(clrt_queue* queue, uint64_t max_steps, clrt_loop_body body, void* user,
                           clrt_loop_result* result, const clrt_loop_options* options) {
  return status_of([&] {
    required(body, "body");
    required(result, "result");
    const clrt_loop_options given = options_or_defaults(options);
    std::atomic<bool> cancel = false;
    const auto report = [&](std::uint64_t steps) {
      if (given.progress != nullptr && given.progress(steps, user) != 0) cancel = true;
    };
    const auto enqueue = [&](Step step) {
      const clrt_step handle{step};
      const std::uint64_t earlier = failures_so_far();
      const clrt_status status = body(&handle, step.index(), user);
      if (status == CLRT_OK) return;
      throw CallbackFailure{status,
                            failures_so_far() != earlier
                                ? clrt_error_message()
                                : "run a loop: its body returned " + std::to_string(status)};
    };
    const LoopResult ended = run_until(required(queue, "queue"), max_steps, enqueue,
                                       {.timeout = timeout_of(given.timeout_seconds),
                                        .cancel = &cancel,
                                        .progress = report,
                                        .wait = wait_of(given.wait)});
    *result = {loop_end(ended.end), ended.steps};
  });
}
