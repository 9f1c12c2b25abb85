// OpenCL's handle types, declared here so that including libclrt includes no OpenCL header and
// leaves the host app's version macros alone.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_event = struct _cl_event*;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
