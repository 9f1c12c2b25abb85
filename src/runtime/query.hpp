// Typed queries of OpenCL objects, through CLHPP.
#pragma once

#include <string_view>

#include "runtime/opencl.hpp"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120

// CLHPP's inline functions depend on macros that the host app may set differently. A namespace of
// our own keeps the linker from mixing the two.
#define cl clrt_cl  // NOLINT(readability-identifier-naming)
#include <CL/opencl.hpp>
#undef cl

namespace clrt::detail {

namespace cl = ::clrt_cl;

template <auto Name, class Object>
auto query(const Object& object, std::string_view operation) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<Name>(&status);
  check(status, operation);
  return value;
}

}  // namespace clrt::detail
