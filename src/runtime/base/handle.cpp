#include "runtime/base/handle.hpp"

#include <unistd.h>

#include <atomic>

#include "clrt/runtime/error.hpp"
#include "runtime/base/opencl.hpp"

namespace clrt {
namespace detail {
namespace {

/// The process's, not a context's: that could not count the failure of its own release.
constinit std::atomic<std::uint64_t> refused_releases = 0;

cl_int add_reference(cl_context object) { return clRetainContext(object); }
cl_int add_reference(cl_command_queue object) { return clRetainCommandQueue(object); }
cl_int add_reference(cl_mem object) { return clRetainMemObject(object); }
cl_int add_reference(cl_event object) { return clRetainEvent(object); }

cl_int drop_reference(cl_context object) { return clReleaseContext(object); }
cl_int drop_reference(cl_command_queue object) { return clReleaseCommandQueue(object); }
cl_int drop_reference(cl_mem object) { return clReleaseMemObject(object); }
cl_int drop_reference(cl_event object) { return clReleaseEvent(object); }
cl_int drop_reference(cl_program object) { return clReleaseProgram(object); }
cl_int drop_reference(cl_kernel object) { return clReleaseKernel(object); }

}  // namespace

template <class Native>
Handle<Native> own(Native native) {
  if (native == nullptr) return nullptr;
  // A forked child has none of the driver's threads, so it leaves its parent's objects alone.
  return {native, [creator = getpid()](Native object) {
            if (getpid() == creator) note_release(drop_reference(object));
          }};
}

template <class Native>
Handle<Native> retain(Native native, std::string_view operation) {
  if (native == nullptr) throw InvalidArgument(operation, "it is null");
  check(add_reference(native), operation);
  return own(native);
}

void note_release(int status) noexcept {
  if (status != CL_SUCCESS) ++refused_releases;
}

template Handle<cl_context> own(cl_context);
template Handle<cl_command_queue> own(cl_command_queue);
template Handle<cl_mem> own(cl_mem);
template Handle<cl_event> own(cl_event);
template Handle<cl_program> own(cl_program);
template Handle<cl_kernel> own(cl_kernel);

template Handle<cl_context> retain(cl_context, std::string_view);
template Handle<cl_command_queue> retain(cl_command_queue, std::string_view);
template Handle<cl_mem> retain(cl_mem, std::string_view);
template Handle<cl_event> retain(cl_event, std::string_view);

}  // namespace detail

std::uint64_t failed_releases() noexcept { return detail::refused_releases; }

}  // namespace clrt
