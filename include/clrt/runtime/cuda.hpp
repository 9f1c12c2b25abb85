// Device memory that a CUDA program and libclrt use in turns, with no copy. It needs no CUDA header
// or library to build: the driver is loaded when the first such buffer is made.
#pragma once

#include <cstddef>

#include "clrt/runtime/buffer.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to

namespace clrt {

namespace detail {
RawView allocate_for_cuda(const Context& context, std::size_t size, std::size_t element_size);
void* cuda_pointer(const RawView& view);
void take_from_cuda(Queue& queue, const RawView& view, CUstream_st* stream);
void give_to_cuda(Queue& queue, const RawView& view);
}  // namespace detail

/// `size` uninitialised elements, outside the pool and its budget. It is CUDA's turn to use them.
/// Throws Unsupported unless the device is NVIDIA's, and CUDA sees it too. The destructor of the
/// last view blocks until the device's primary CUDA context is idle.
template <class T>
Buffer<T> cuda_buffer(const Context& context, std::size_t size) {
  Buffer<T> buffer;
  static_cast<View<T>&>(buffer) = View<T>{detail::allocate_for_cuda(context, size, sizeof(T))};
  return buffer;
}

// These three take any view of such a buffer, and throw InvalidArgument for other memory. A turn is
// of the whole buffer.

/// The view's first element, for CUDA's kernels. It is valid while any view of the buffer lives.
template <class T>
T* cuda_pointer(const View<T>& view) {
  return static_cast<T*>(detail::cuda_pointer(detail::raw_of(view)));
}

/// Ends CUDA's turn. Blocks until `stream` is idle; null is the legacy default stream.
template <class T>
void take_from_cuda(Queue& queue, const View<T>& view, CUstream_st* stream = nullptr) {
  detail::take_from_cuda(queue, detail::raw_of(view), stream);
}

/// Starts CUDA's turn, in which a command of ours that uses the buffer throws InvalidArgument.
/// Blocks until the queue's work is done, and that of any queue on this buffer.
template <class T>
void give_to_cuda(Queue& queue, const View<T>& view) {
  detail::give_to_cuda(queue, detail::raw_of(view));
}

}  // namespace clrt
