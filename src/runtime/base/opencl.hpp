// OpenCL's C API, at the version that libclrt needs. Only the runtime layer includes it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "runtime/base/handle.hpp"
#include "runtime/base/status.hpp"
