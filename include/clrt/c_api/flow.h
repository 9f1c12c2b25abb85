// Loops, and values from inside them. The kernels' side is described in clrt/flow/step.cl.
#ifndef CLRT_C_API_FLOW_H
#define CLRT_C_API_FLOW_H

#include "clrt/c_api/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using,readability-identifier-naming)

typedef struct clrt_step_log clrt_step_log;

/// Enqueues step number `index`. `step` is valid during the call. Any status but CLRT_OK ends the
/// loop and becomes its status, unless an earlier step stopped it.
typedef clrt_status (*clrt_loop_body)(const clrt_step* step, uint64_t index, void* user);

typedef int32_t clrt_wait;
enum {
  CLRT_WAIT_DRIVER,  ///< The lowest latency.
  CLRT_WAIT_SLEEP    ///< Leaves the core free.
};

typedef struct clrt_loop_options {
  size_t struct_size;
  clrt_wait wait;
  double timeout_seconds;  ///< By default, none.
  /// Gets the number of steps known to have run, every few milliseconds, and at the end. C99 has no
  /// atomic flag to cancel with, so anything but 0 from it cancels the loop.
  int (*progress)(uint64_t steps, void* user);
} clrt_loop_options;

typedef int32_t clrt_loop_end;
enum { CLRT_LOOP_STOPPED, CLRT_LOOP_STEP_LIMIT, CLRT_LOOP_TIMEOUT, CLRT_LOOP_CANCELLED };

typedef struct clrt_loop_result {
  clrt_loop_end end;
  uint64_t steps;  ///< Exactly how many took effect.
} clrt_loop_result;

/// Calls `body` for one step after another, until a kernel calls clrt_stop(). Both callbacks get
/// `user`, and must return, not longjmp. Blocks.
clrt_status clrt_run_until(clrt_queue* queue, uint64_t max_steps, clrt_loop_body body, void* user,
                           clrt_loop_result* result, const clrt_loop_options* options);

/// Gets each record once and in order, on the loop's thread, and none from past the stop. `record`
/// is valid during the call. Any status but CLRT_OK ends the loop, and becomes its status.
typedef clrt_status (*clrt_log_reader)(uint64_t step, const void* record, void* user);

/// Of records that are `size` elements each. It serves one loop at a time.
clrt_status clrt_step_log_create(clrt_queue* queue, clrt_type type, size_t size,
                                 clrt_log_reader reader, void* user, clrt_step_log** log);
/// This step's record, which a kernel of the step must write. It is a slice, and is the log's: do
/// not release it, or use it after the step.
clrt_status clrt_step_log_record(clrt_step_log* log, const clrt_step* step, clrt_buffer** record);
void clrt_step_log_release(clrt_step_log* log);

// NOLINTEND(modernize-use-using,readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
