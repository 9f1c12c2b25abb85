// Loops and their logs.
#include "c_api/boundary.hpp"
#include "clrt/flow/step_log.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/views.hpp"

using namespace clrt;
using namespace clrt::c_api;

struct clrt_step_log {  // NOLINT(readability-identifier-naming)
  std::shared_ptr<detail::Recorder> recorder;
  clrt_buffer record;
};

namespace {

/// Turns a callback's bad status into an exception, with the message of the call that failed in it.
template <class Call>
void call_back(std::string_view whose, const Call& call) {
  const std::uint64_t earlier = failures_so_far();
  const clrt_status status = call();
  if (status == CLRT_OK) return;
  if (failures_so_far() != earlier) throw CallbackFailure{status, clrt_error_message()};
  throw CallbackFailure{
      status, detail::concat("run a loop: ", whose, " returned ", status, ", and success is 0")};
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
      call_back("its body", [&] { return body(&handle, step.index(), user); });
    };
    const LoopResult ended = run_until(required(queue, "queue"), max_steps, enqueue,
                                       {.timeout = timeout_of(given.timeout_seconds),
                                        .cancel = &cancel,
                                        .progress = report,
                                        .wait = wait_of(given.wait)});
    *result = {loop_end(ended.end), ended.steps};
  });
}

clrt_status clrt_step_log_create(clrt_queue* queue, clrt_type type, size_t size,
                                 clrt_log_reader reader, void* user, clrt_step_log** log) {
  return create(log, "log", [&] {
    required(reader, "reader");
    const ColumnType element = column_type(type);
    if (size == 0 || size > max_rows) {
      refuse(detail::concat("a record has 1 to ", max_rows, " elements, not ", size));
    }
    const auto read = [=](std::uint64_t step, const void* record) {
      call_back("a log's reader", [&] { return reader(step, record, user); });
    };
    // As in a StepLog of a struct, a record is one element of the ring.
    return clrt_step_log{detail::make_recorder(required(queue, "queue"), 1,
                                               size * detail::element_size(element), 1, read),
                         {{}, element}};
  });
}

clrt_status clrt_step_log_record(clrt_step_log* log, const clrt_step* step, clrt_buffer** record) {
  return status_of([&] {
    clrt_buffer*& output = required(record, "record");
    auto& [recorder, slot] = required(log, "log");
    slot.view = detail::as_units(detail::record_slot(recorder, required(step, "step")),
                                 detail::element_size(slot.type));
    output = &slot;
  });
}

void clrt_step_log_release(clrt_step_log* log) { delete log; }
