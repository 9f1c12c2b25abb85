// libclrt from C99: buffers, kernels, joins, loops, solvers and queries.
// Each function does what its namesake in the C++ headers does.
//
// A function that can fail returns a status, and sets its outputs only if that is CLRT_OK. Objects
// keep alive whatever they need, so they may be released in any order, and with work in flight.
// Releasing null does nothing. All but a step and a step log may be shared between threads.
//
// Options come last, and may be null. A field that is 0 has its default, and `struct_size` lets
// later versions add fields:
//
//     clrt_probe_options options = {.struct_size = sizeof options, .kind = CLRT_JOIN_LEFT};
#ifndef CLRT_CLRT_H
#define CLRT_CLRT_H

#include "clrt/c_api/cuda.h"
#include "clrt/c_api/flow.h"
#include "clrt/c_api/join.h"
#include "clrt/c_api/linalg.h"
#include "clrt/c_api/query.h"
#include "clrt/c_api/runtime.h"

#endif
