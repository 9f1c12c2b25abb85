// Contexts, queues and buffers.
#include "c_api/boundary.hpp"
#include "clrt/primitives/copy.hpp"
#include "clrt/primitives/shift.hpp"
#include "clrt/runtime/transfer.hpp"

using namespace clrt;
using namespace clrt::c_api;

namespace {

void require_host_array(const void* host, std::size_t size) {
  if (host == nullptr && size != 0) refuse("the host array is null");
}

ContextOptions context_options(const clrt_context_options* options) {
  const clrt_context_options given = options_or_defaults(options);
  ContextOptions chosen;
  if (given.device != nullptr) chosen.device = given.device;
  if (given.memory_budget != 0) chosen.memory_budget = given.memory_budget;
  if (given.pinned_budget != 0) chosen.pinned_budget = given.pinned_budget;
  if (given.staging_threads != 0) {
    chosen.staging_threads = given.staging_threads == CLRT_NO_THREADS ? 0 : given.staging_threads;
  }
  if (given.trace_file != nullptr) chosen.trace_file = given.trace_file;
  return chosen;
}

}  // namespace

clrt_status clrt_context_create(clrt_context** context, const clrt_context_options* options) {
  return create(context, "context", [&] { return Context{context_options(options)}; });
}

clrt_status clrt_context_adopt(cl_context adopted, cl_device_id device, clrt_context** context,
                               const clrt_context_options* options) {
  return create(context, "context", [&] {
    return Context{adopted, device, context_options(options)};
  });
}

cl_context clrt_context_native(const clrt_context* context) {
  return context != nullptr ? context->native() : nullptr;
}

const char* clrt_context_device_name(const clrt_context* context) {
  return context != nullptr ? context->device().name.c_str() : nullptr;
}

void clrt_context_release(clrt_context* context) { delete context; }

clrt_status clrt_queue_create(const clrt_context* context, clrt_queue** queue) {
  return create(queue, "queue", [&] { return Queue{required(context, "context")}; });
}

clrt_status clrt_queue_adopt(const clrt_context* context, cl_command_queue adopted,
                             clrt_queue** queue) {
  return create(queue, "queue", [&] { return Queue{required(context, "context"), adopted}; });
}

cl_command_queue clrt_queue_native(const clrt_queue* queue) {
  return queue != nullptr ? queue->native() : nullptr;
}

clrt_status clrt_queue_finish(clrt_queue* queue) {
  return status_of([&] { required(queue, "queue").finish(); });
}

void clrt_queue_release(clrt_queue* queue) { delete queue; }

clrt_status clrt_buffer_create(clrt_queue* queue, clrt_type type, size_t size,
                               clrt_buffer** buffer) {
  return create(buffer, "buffer", [&] {
    const ColumnType element = column_type(type);
    return clrt_buffer{
        detail::allocate(required(queue, "queue"), size, detail::element_size(element)), element};
  });
}

clrt_status clrt_buffer_adopt(const clrt_context* context, cl_mem adopted, clrt_type type,
                              int read_only, clrt_buffer** buffer) {
  return create(buffer, "buffer", [&] {
    const ColumnType element = column_type(type);
    return clrt_buffer{detail::adopt(required(context, "context"), adopted,
                                     detail::element_size(element), read_only == 0),
                       element, read_only != 0};
  });
}

clrt_status clrt_buffer_slice(const clrt_buffer* buffer, size_t first, size_t count,
                              clrt_buffer** slice) {
  return create(slice, "slice", [&] {
    clrt_buffer part = required(buffer, "buffer");
    part.view = part.view.slice(first, count);
    return part;
  });
}

size_t clrt_buffer_size(const clrt_buffer* buffer) {
  return buffer != nullptr ? buffer->view.size : 0;
}

clrt_type clrt_buffer_type(const clrt_buffer* buffer) {
  for (clrt_type type = CLRT_INT8; buffer != nullptr && type <= CLRT_FLOAT64; ++type) {
    if (column_type(type) == buffer->type) return type;
  }
  return 0;
}

clrt_status clrt_buffer_native(const clrt_buffer* buffer, cl_mem* native, size_t* offset) {
  return status_of([&] {
    const detail::RawView& view = required(buffer, "buffer").view;
    size_t& start = required(offset, "offset");
    required(native, "native") = view.share();
    start = view.offset;
  });
}

void clrt_buffer_release(clrt_buffer* buffer) { delete buffer; }

clrt_status clrt_upload(clrt_queue* queue, const void* source, size_t size,
                        clrt_buffer* destination) {
  return status_of([&] {
    require_host_array(source, size);
    detail::upload(required(queue, "queue"), source, size, writable(destination, "destination"));
  });
}

clrt_status clrt_download(clrt_queue* queue, const clrt_buffer* source, void* destination,
                          size_t size) {
  return status_of([&] {
    require_host_array(destination, size);
    detail::download(required(queue, "queue"), required(source, "source").view, destination, size);
  });
}

clrt_status clrt_copy(clrt_queue* queue, const clrt_buffer* source, clrt_buffer* destination) {
  return status_of([&] {
    const detail::RawView& to = writable(destination, "destination");
    if (required(source, "source").type != destination->type) {
      refuse("the source is " + to_string(source->type) + " and the destination is " +
             to_string(destination->type));
    }
    detail::copy(required(queue, "queue"), source->view, to);
  });
}

clrt_status clrt_duplicate(clrt_queue* queue, const clrt_buffer* source, clrt_buffer** duplicate) {
  return create(duplicate, "duplicate", [&] {
    const detail::RawView& original = required(source, "source").view;
    clrt_buffer made{
        detail::allocate(required(queue, "queue"), original.size, original.element_size),
        source->type};
    detail::copy(*queue, original, made.view);
    return made;
  });
}

clrt_status clrt_shift(clrt_queue* queue, clrt_buffer* buffer, int64_t distance, const void* gap) {
  return status_of([&] {
    const std::uint64_t zero = 0;
    const detail::RawView& view = writable(buffer, "buffer");
    detail::shift(required(queue, "queue"), view, view, distance, gap != nullptr ? gap : &zero);
  });
}
