#include "clrt/runtime/error.hpp"

#include <algorithm>
#include <array>

#include "runtime/base/opencl.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace {

constexpr int nvidia_kernel_fault = -9999;

constexpr const char* faulted = "a kernel probably faulted, by an access out of bounds";
constexpr const char* refused = "the driver refused the call";

struct Status {
  int code;
  const char* name;
  const char* cause;
};

#define CLRT_STATUS(code, cause) \
  Status { code, #code, cause }
constexpr std::array statuses{
    CLRT_STATUS(CL_DEVICE_NOT_FOUND, "the platform has no such device"),
    CLRT_STATUS(CL_DEVICE_NOT_AVAILABLE, "another process may hold the device exclusively"),
    CLRT_STATUS(CL_COMPILER_NOT_AVAILABLE, "the driver is installed without its compiler"),
    CLRT_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory"),
    CLRT_STATUS(CL_OUT_OF_RESOURCES,
                "the work-group needs too many registers or too much local memory, or an earlier "
                "kernel faulted"),
    CLRT_STATUS(CL_OUT_OF_HOST_MEMORY, "the driver is out of host memory"),
    CLRT_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE, "the queue does not record times"),
    CLRT_STATUS(CL_MEM_COPY_OVERLAP, "the source and the destination overlap"),
    CLRT_STATUS(CL_BUILD_PROGRAM_FAILURE, "the source does not compile"),
    CLRT_STATUS(CL_MAP_FAILURE, "the host has no room to map the buffer"),
    CLRT_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "work that it depends on failed"),
    CLRT_STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the driver does not report kernel signatures"),
    CLRT_STATUS(CL_INVALID_VALUE, "a size, offset or flag is not valid"),
    CLRT_STATUS(CL_INVALID_PLATFORM, "the platform's driver is broken"),
    CLRT_STATUS(CL_INVALID_DEVICE, "the device is gone, or belongs to another context"),
    CLRT_STATUS(CL_INVALID_CONTEXT, "the objects belong to different contexts"),
    CLRT_STATUS(CL_INVALID_QUEUE_PROPERTIES, "the device does not support such a queue"),
    CLRT_STATUS(CL_INVALID_COMMAND_QUEUE, faulted),
    CLRT_STATUS(CL_INVALID_HOST_PTR, "the host pointer is not usable"),
    CLRT_STATUS(CL_INVALID_MEM_OBJECT, "the buffer has been released"),
    CLRT_STATUS(CL_INVALID_BINARY, "the driver could not load what it compiled"),
    CLRT_STATUS(CL_INVALID_BUILD_OPTIONS, "the compiler does not know one of the flags"),
    CLRT_STATUS(CL_INVALID_PROGRAM, "the program has been released"),
    CLRT_STATUS(CL_INVALID_PROGRAM_EXECUTABLE, "the program was not built for this device"),
    CLRT_STATUS(CL_INVALID_KERNEL_NAME, "the program has no such kernel"),
    CLRT_STATUS(CL_INVALID_KERNEL, "the kernel has been released"),
    CLRT_STATUS(CL_INVALID_ARG_INDEX, "the kernel has fewer parameters"),
    CLRT_STATUS(CL_INVALID_ARG_VALUE, "the argument is of the wrong kind"),
    CLRT_STATUS(CL_INVALID_ARG_SIZE, "the argument's size differs from the parameter's"),
    CLRT_STATUS(CL_INVALID_KERNEL_ARGS, "an argument is missing, or a local array is too large"),
    CLRT_STATUS(CL_INVALID_WORK_DIMENSION, "a range has one to three dimensions"),
    CLRT_STATUS(CL_INVALID_WORK_GROUP_SIZE,
                "the group is too large for this kernel, or is not the size that it requires"),
    CLRT_STATUS(CL_INVALID_WORK_ITEM_SIZE, "one dimension of the group is too large"),
    CLRT_STATUS(CL_INVALID_EVENT_WAIT_LIST, "an event that it waits for has been released"),
    CLRT_STATUS(CL_INVALID_EVENT, "the event has been released"),
    CLRT_STATUS(CL_INVALID_OPERATION, refused),
    CLRT_STATUS(CL_INVALID_BUFFER_SIZE, "the size exceeds the device's largest allocation"),
    CLRT_STATUS(CL_INVALID_GLOBAL_WORK_SIZE, "the range is too large for the device"),
    CLRT_STATUS(CL_PLATFORM_NOT_FOUND_KHR, "no OpenCL driver is installed"),
    Status{nvidia_kernel_fault, "NVIDIA's illegal access", faulted},
};
#undef CLRT_STATUS

Status look_up(int code) {
  const auto* found = std::ranges::find(statuses, code, &Status::code);
  return found != statuses.end() ? *found : Status{code, "an unknown OpenCL code", refused};
}

std::string message(std::string_view operation, std::string_view cause, int code) {
  if (code == CL_SUCCESS) return detail::concat(operation, ": ", cause);
  return detail::concat(operation, ": ", cause, " (", look_up(code).name, ", ", code, ")");
}

}  // namespace

Error::Error(std::string_view operation, std::string_view cause, int code)
    : std::runtime_error(message(operation, cause, code)), code_(code) {}

BuildError::BuildError(std::string_view operation, const std::string& log, int code)
    : Error(operation, detail::concat(look_up(code).cause, "\n", log), code), log_(log) {}

bool detail::is_out_of_memory(int status) noexcept {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
         status == CL_INVALID_BUFFER_SIZE;
}

bool detail::is_device_lost(int status) noexcept {
  return status == CL_INVALID_COMMAND_QUEUE || status == nvidia_kernel_fault;
}

void detail::fail(int status, std::string_view operation) {
  const char* cause = look_up(status).cause;
  if (is_out_of_memory(status)) throw OutOfMemory(operation, cause, status);
  if (is_device_lost(status)) throw DeviceLost(operation, cause, status);
  switch (status) {
    case CL_INVALID_ARG_SIZE:
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_GLOBAL_WORK_SIZE:
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
      throw InvalidArgument(operation, cause, status);
    default:
      throw Error(operation, cause, status);
  }
}

}  // namespace clrt
