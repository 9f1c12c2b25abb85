// Errors, contexts, queues, buffers and kernels. clrt/clrt.h has the conventions.
#ifndef CLRT_C_API_RUNTIME_H
#define CLRT_C_API_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using,bugprone-reserved-identifier,readability-identifier-naming)

// What OpenCL's handles point to, so that this includes no OpenCL header.
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_mem;

typedef struct clrt_context clrt_context;
typedef struct clrt_queue clrt_queue;
typedef struct clrt_buffer clrt_buffer;
typedef struct clrt_kernel clrt_kernel;
typedef struct clrt_step clrt_step;

// Errors

typedef int32_t clrt_status;
enum {
  CLRT_OK,
  CLRT_ERROR,  ///< Any failure but those below.
  CLRT_DEVICE_NOT_FOUND,
  CLRT_INVALID_ARGUMENT,
  CLRT_OUT_OF_MEMORY,
  CLRT_UNSUPPORTED,
  CLRT_DEVICE_LOST,
  CLRT_BUILD_ERROR
};

/// The message of this thread's latest failure, up to 4095 bytes. Valid until its next failure.
const char* clrt_error_message(void);

// Contexts and queues. Adopting retains the host app's object; `native` does not retain for the
// caller, and gives null for null.

/// As `staging_threads`, starts none.
#define CLRT_NO_THREADS SIZE_MAX

typedef struct clrt_context_options {
  size_t struct_size;
  /// "gpu", "cpu", an index or part of a name. By default CLRT_DEVICE, or else the best.
  const char* device;
  size_t memory_budget;  ///< In bytes.
  size_t pinned_budget;  ///< In bytes.
  size_t staging_threads;
  const char* trace_file;
} clrt_context_options;

clrt_status clrt_context_create(clrt_context** context, const clrt_context_options* options);
/// `device` may be null if the context has only one. The options name no device.
clrt_status clrt_context_adopt(struct _cl_context* adopted, struct _cl_device_id* device,
                               clrt_context** context, const clrt_context_options* options);
struct _cl_context* clrt_context_native(const clrt_context* context);
/// Valid until the context is released.
const char* clrt_context_device_name(const clrt_context* context);
void clrt_context_release(clrt_context* context);

clrt_status clrt_queue_create(const clrt_context* context, clrt_queue** queue);
clrt_status clrt_queue_adopt(const clrt_context* context, struct _cl_command_queue* adopted,
                             clrt_queue** queue);
struct _cl_command_queue* clrt_queue_native(const clrt_queue* queue);
/// These two block until the queue's work is done.
clrt_status clrt_queue_finish(clrt_queue* queue);
void clrt_queue_release(clrt_queue* queue);

// Buffers. Sizes, offsets and distances are in elements.

typedef int32_t clrt_type;
enum {
  CLRT_INT8 = 1,  // so that a type left at 0 is refused
  CLRT_INT16,
  CLRT_INT32,
  CLRT_INT64,
  CLRT_UINT8,
  CLRT_UINT16,
  CLRT_UINT32,
  CLRT_UINT64,
  CLRT_FLOAT32,
  CLRT_FLOAT64
};

/// The elements are uninitialised.
clrt_status clrt_buffer_create(clrt_queue* queue, clrt_type type, size_t size,
                               clrt_buffer** buffer);
clrt_status clrt_buffer_adopt(const clrt_context* context, struct _cl_mem* adopted, clrt_type type,
                              int read_only, clrt_buffer** buffer);
/// `count` elements from `first`, in the same memory. A slice is released like any buffer.
clrt_status clrt_buffer_slice(const clrt_buffer* buffer, size_t first, size_t count,
                              clrt_buffer** slice);
/// These two give 0 for null.
size_t clrt_buffer_size(const clrt_buffer* buffer);
clrt_type clrt_buffer_type(const clrt_buffer* buffer);
/// The OpenCL buffer, which the pool then never reuses, and the element at which `buffer` starts.
clrt_status clrt_buffer_native(const clrt_buffer* buffer, struct _cl_mem** native, size_t* offset);
void clrt_buffer_release(clrt_buffer* buffer);

/// `size` must be the buffer's. These two block.
clrt_status clrt_upload(clrt_queue* queue, const void* source, size_t size,
                        clrt_buffer* destination);
clrt_status clrt_download(clrt_queue* queue, const clrt_buffer* source, void* destination,
                          size_t size);

/// Between buffers of one type and size, which may overlap.
clrt_status clrt_copy(clrt_queue* queue, const clrt_buffer* source, clrt_buffer* destination);
clrt_status clrt_duplicate(clrt_queue* queue, const clrt_buffer* source, clrt_buffer** duplicate);
/// Moves element i to i + distance, in place. The places left open get `*gap`, or 0 if it is null.
clrt_status clrt_shift(clrt_queue* queue, clrt_buffer* buffer, int64_t distance, const void* gap);

// Kernels

/// One of the first four is set, as in `{.value = &n, .type = CLRT_INT32}`.
typedef struct clrt_argument {
  const clrt_buffer* buffer;
  const clrt_step* step;
  const void* value;
  size_t local_size;  ///< For a `local` pointer: the elements in each work-group.
  clrt_type type;     ///< Of the value, or of the local elements.
} clrt_argument;

/// Compiles OpenCL C, and takes the kernel of this name from it. Blocks.
clrt_status clrt_kernel_create(const clrt_context* context, const char* source, const char* name,
                               clrt_kernel** kernel);
/// Launches exactly `work_items`, or, unless `group_size` is 0, enough whole groups to cover them.
clrt_status clrt_launch(clrt_queue* queue, const clrt_kernel* kernel, size_t work_items,
                        size_t group_size, const clrt_argument* arguments, size_t argument_count);
void clrt_kernel_release(clrt_kernel* kernel);

// NOLINTEND(modernize-use-using,bugprone-reserved-identifier,readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
