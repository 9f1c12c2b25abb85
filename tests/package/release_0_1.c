// A C99 program written against libclrt 0.1, which uses its whole C API and checks the results.
// NEVER EDIT IT: if it stops building or passing, the library has broken its promise of
// compatibility. A later release gets a file of its own.
#undef NDEBUG
#include <assert.h>
#include <clrt/clrt.h>
#include <stdio.h>
#include <string.h>

// Releases do not reorder these. An array of size -1 does not compile.
#define HOLDS(name, condition) typedef char holds_##name[(condition) ? 1 : -1]
HOLDS(statuses, CLRT_OK == 0 && CLRT_ERROR == 1 && CLRT_DEVICE_NOT_FOUND == 2 &&
                    CLRT_INVALID_ARGUMENT == 3 && CLRT_OUT_OF_MEMORY == 4 &&
                    CLRT_UNSUPPORTED == 5 && CLRT_DEVICE_LOST == 6 && CLRT_BUILD_ERROR == 7);
HOLDS(types, CLRT_INT8 == 1 && CLRT_INT16 == 2 && CLRT_INT32 == 3 && CLRT_INT64 == 4 &&
                 CLRT_UINT8 == 5 && CLRT_UINT16 == 6 && CLRT_UINT32 == 7 && CLRT_UINT64 == 8 &&
                 CLRT_FLOAT32 == 9 && CLRT_FLOAT64 == 10);
HOLDS(kinds, CLRT_JOIN_INNER == 0 && CLRT_JOIN_LEFT == 1 && CLRT_JOIN_RIGHT == 2 &&
                 CLRT_JOIN_FULL == 3 && CLRT_JOIN_SEMI == 4 && CLRT_JOIN_ANTI == 5);
HOLDS(waits, CLRT_WAIT_DRIVER == 0 && CLRT_WAIT_SLEEP == 1);
HOLDS(ends, CLRT_LOOP_STOPPED == 0 && CLRT_LOOP_STEP_LIMIT == 1 && CLRT_LOOP_TIMEOUT == 2 &&
                CLRT_LOOP_CANCELLED == 3);
HOLDS(no_row, CLRT_NO_ROW == 0xffffffff);
HOLDS(no_threads, CLRT_NO_THREADS + 1 == 0);

static void ok(clrt_status status) {
  if (status != CLRT_OK) fprintf(stderr, "%s\n", clrt_error_message());
  assert(status == CLRT_OK);
}

static clrt_buffer* four(clrt_queue* queue, const int32_t values[4]) {
  clrt_buffer* buffer = NULL;
  ok(clrt_buffer_create(queue, CLRT_INT32, 4, &buffer));
  ok(clrt_upload(queue, values, 4, buffer));
  return buffer;
}

/// Checks a buffer of 32-bit integers, and releases it.
static void expect(clrt_queue* queue, clrt_buffer* buffer, size_t size, const int32_t* values) {
  int32_t found[8];
  assert(size <= 8 && clrt_buffer_size(buffer) == size);
  ok(clrt_download(queue, buffer, found, size));
  assert(memcmp(found, values, size * sizeof *values) == 0);
  clrt_buffer_release(buffer);
}

static void contexts(void) {
  const char* const trace = "release_0_1_c.json";
  const clrt_context_options by_place = {sizeof by_place, "0", 1 << 30, 1 << 20, 2, trace};
  const clrt_context_options by_name = {.struct_size = sizeof by_name,
                                        .device = NULL,
                                        .memory_budget = 1 << 10,
                                        .pinned_budget = 1 << 20,
                                        .staging_threads = CLRT_NO_THREADS,
                                        .trace_file = NULL};
  clrt_context* context = NULL;
  clrt_context* guest = NULL;
  ok(clrt_context_create(&context, &by_place));
  struct _cl_context* app_context = clrt_context_native(context);
  struct _cl_device_id* only_device = NULL;
  ok(clrt_context_adopt(app_context, only_device, &guest, &by_name));
  assert(clrt_context_native(guest) == app_context);
  assert(strcmp(clrt_context_device_name(guest), clrt_context_device_name(context)) == 0);

  clrt_queue* queue = NULL;
  clrt_queue* adopted = NULL;
  ok(clrt_queue_create(context, &queue));
  struct _cl_command_queue* app_queue = clrt_queue_native(queue);
  ok(clrt_queue_adopt(guest, app_queue, &adopted));
  assert(clrt_queue_native(adopted) == app_queue);
  ok(clrt_queue_finish(adopted));

  clrt_buffer* buffer = NULL;
  assert(clrt_buffer_create(adopted, CLRT_INT8, 1 << 20, &buffer) == CLRT_OUT_OF_MEMORY);
  assert(buffer == NULL && strlen(clrt_error_message()) > 0);

  clrt_queue_release(adopted);
  clrt_queue_release(queue);
  clrt_context_release(guest);
  clrt_context_release(context);
  assert(remove(trace) == 0);
}

static void buffers(const clrt_context* context, clrt_queue* queue) {
  const clrt_type type = CLRT_INT32;
  const int32_t input[4] = {1, 2, 3, 4};
  clrt_buffer* const owner = four(queue, input);
  const clrt_buffer* source = owner;

  clrt_buffer* buffer = NULL;
  ok(clrt_duplicate(queue, source, &buffer));
  ok(clrt_shift(queue, buffer, -1, &input[0]));
  expect(queue, buffer, 4, (const int32_t[]){2, 3, 4, 1});

  struct _cl_mem* native = NULL;
  size_t offset = 0;
  ok(clrt_buffer_slice(source, 1, 2, &buffer));
  ok(clrt_buffer_native(buffer, &native, &offset));
  expect(queue, buffer, 2, &input[1]);

  clrt_buffer* adopted = NULL;
  ok(clrt_buffer_adopt(context, native, type, 0, &adopted));
  ok(clrt_buffer_slice(adopted, offset, 2, &buffer));
  expect(queue, buffer, 2, &input[1]);
  clrt_buffer_release(adopted);
  expect(queue, owner, 4, input);
}

static void joins(clrt_queue* queue) {
  const clrt_join_kind kind = CLRT_JOIN_LEFT;
  const clrt_probe_options by_place = {sizeof by_place, kind, 1};
  const clrt_probe_options by_name = {.struct_size = sizeof by_name, .kind = kind, .ordered = 1};
  clrt_buffer* build = four(queue, (const int32_t[]){30, 20, 10, 20});
  clrt_buffer* probe = four(queue, (const int32_t[]){20, 99, 30, 10});
  clrt_lookup_table* table = NULL;
  ok(clrt_lookup_table_create(queue, (const clrt_buffer*)build, &table));
  const clrt_lookup_table* built = table;
  const clrt_buffer* keys = probe;
  for (int i = 0; i < 2; ++i) {
    clrt_buffer* probe_rows = NULL;
    clrt_buffer* build_rows = NULL;
    ok(clrt_lookup_table_probe(queue, built, keys, &probe_rows, &build_rows,
                               i == 0 ? &by_place : &by_name));
    expect(queue, probe_rows, 5, (const int32_t[]){0, 0, 1, 2, 3});
    expect(queue, build_rows, 5, (const int32_t[]){1, 3, (int32_t)CLRT_NO_ROW, 0, 2});
  }
  clrt_lookup_table_release(table);
  clrt_buffer_release(probe);
  clrt_buffer_release(build);
}

struct Work {
  clrt_queue* queue;
  const clrt_kernel* kernel;
  const clrt_buffer* buffer;
  uint64_t reported;
};

static clrt_status launch(const clrt_step* step, uint64_t index, void* user) {
  const struct Work* work = user;
  const clrt_argument arguments[] = {{.step = step},
                                     {.buffer = work->buffer},
                                     {.value = &index, .type = CLRT_UINT64},
                                     {.local_size = 4, .type = CLRT_FLOAT32},
                                     {NULL, NULL, &index, 0, CLRT_UINT64}};
  return clrt_launch(work->queue, work->kernel, 4, 4, arguments, 5);
}

static int progress(uint64_t steps, void* user) {
  ((struct Work*)user)->reported = steps;
  return 0;
}

static void loops(const clrt_context* context, clrt_queue* queue) {
  const char* source =
      "#include <clrt/flow/step.cl>\n"
      "kernel void add(CLRT_STEP, global int* sums, ulong a, local float* room, ulong b) {\n"
      "  CLRT_STEP_GUARD;\n"
      "  const size_t i = get_local_id(0);\n"
      "  room[i] = a * b;\n"
      "  sums[i] += (int)room[i];\n"
      "  if (clrt_step == 3) clrt_stop();\n"
      "}";
  const clrt_wait wait = CLRT_WAIT_SLEEP;
  const clrt_loop_options by_place = {sizeof by_place, wait, 600.5, progress};
  const clrt_loop_options by_name = {
      .struct_size = sizeof by_name, .wait = wait, .timeout_seconds = 600.5, .progress = progress};
  const clrt_loop_body body = launch;
  clrt_kernel* kernel = NULL;
  ok(clrt_kernel_create(context, source, "add", &kernel));
  clrt_buffer* sums = four(queue, (const int32_t[]){0, 100, 200, 300});
  struct Work work = {queue, kernel, sums, 0};

  clrt_loop_result result;
  ok(clrt_run_until(queue, 100, body, &work, &result, &by_place));  // adds 0 + 1 + 4 + 9
  const clrt_loop_end end = result.end;
  assert(end == CLRT_LOOP_STOPPED && result.steps == 4 && work.reported == 4);
  ok(clrt_run_until(queue, 3, body, &work, &result, &by_name));  // adds 0 + 1 + 4
  assert(result.end == CLRT_LOOP_STEP_LIMIT && result.steps == 3 && work.reported == 3);
  expect(queue, sums, 4, (const int32_t[]){19, 119, 219, 319});
  clrt_kernel_release(kernel);
}

int main(void) {
  clrt_context* context = NULL;
  clrt_queue* queue = NULL;
  ok(clrt_context_create(&context, NULL));
  ok(clrt_queue_create(context, &queue));
  contexts();
  buffers(context, queue);
  joins(queue);
  loops(context, queue);
  clrt_queue_release(queue);
  clrt_context_release(context);
  return 0;
}
