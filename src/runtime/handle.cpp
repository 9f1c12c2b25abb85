#include "runtime/handle.hpp"

#include <unistd.h>

#include "runtime/opencl.hpp"

namespace clrt::detail {
namespace {

// A release runs in a destructor, which has nobody to tell of a failure.
void release(cl_context object) { clReleaseContext(object); }
void release(cl_command_queue object) { clReleaseCommandQueue(object); }
void release(cl_mem object) { clReleaseMemObject(object); }
void release(cl_event object) { clReleaseEvent(object); }
void release(cl_program object) { clReleaseProgram(object); }
void release(cl_kernel object) { clReleaseKernel(object); }

}  // namespace

template <class Native>
Handle<Native> own(Native native) {
  if (native == nullptr) return nullptr;
  // A forked child has none of the driver's threads, so it leaves its parent's objects alone.
  return {native, [creator = getpid()](Native object) {
            if (getpid() == creator) release(object);
          }};
}

template Handle<cl_context> own(cl_context);
template Handle<cl_command_queue> own(cl_command_queue);
template Handle<cl_mem> own(cl_mem);
template Handle<cl_event> own(cl_event);
template Handle<cl_program> own(cl_program);
template Handle<cl_kernel> own(cl_kernel);

}  // namespace clrt::detail
