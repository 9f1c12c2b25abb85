// Device memory that a CUDA program and libclrt use in turns, as in clrt/runtime/cuda.hpp.
#ifndef CLRT_C_API_CUDA_H
#define CLRT_C_API_CUDA_H

#include "clrt/c_api/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to

/// It is CUDA's turn first. Gives CLRT_UNSUPPORTED unless the device is NVIDIA's.
clrt_status clrt_cuda_buffer_create(const clrt_context* context, clrt_type type, size_t size,
                                    clrt_buffer** buffer);
/// The first element of such a buffer, or of a slice of one, for CUDA's kernels.
clrt_status clrt_cuda_pointer(const clrt_buffer* buffer, void** pointer);
/// Ends CUDA's turn. Blocks until `stream` is idle; null is the legacy default stream.
clrt_status clrt_take_from_cuda(clrt_queue* queue, const clrt_buffer* buffer,
                                struct CUstream_st* stream);
/// Starts CUDA's turn. Blocks until the queue's work is done.
clrt_status clrt_give_to_cuda(clrt_queue* queue, const clrt_buffer* buffer);

#ifdef __cplusplus
}
#endif

#endif
