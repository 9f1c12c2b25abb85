#include "clrt/runtime/cuda.hpp"

#include "c_api/boundary.hpp"

using namespace clrt;
using namespace clrt::c_api;

clrt_status clrt_cuda_buffer_create(const clrt_context* context, clrt_type type, size_t size,
                                    clrt_buffer** buffer) {
  return create(buffer, "buffer", [&] {
    const ColumnType element = column_type(type);
    return clrt_buffer{detail::allocate_for_cuda(required(context, "context"), size,
                                                 detail::element_size(element)),
                       element};
  });
}

clrt_status clrt_cuda_pointer(const clrt_buffer* buffer, void** pointer) {
  return status_of([&] {
    required(pointer, "pointer") = detail::cuda_pointer(required(buffer, "buffer").view);
  });
}

clrt_status clrt_take_from_cuda(clrt_queue* queue, const clrt_buffer* buffer, CUstream_st* stream) {
  return status_of([&] {
    detail::take_from_cuda(required(queue, "queue"), required(buffer, "buffer").view, stream);
  });
}

clrt_status clrt_give_to_cuda(clrt_queue* queue, const clrt_buffer* buffer) {
  return status_of(
      [&] { detail::give_to_cuda(required(queue, "queue"), required(buffer, "buffer").view); });
}
