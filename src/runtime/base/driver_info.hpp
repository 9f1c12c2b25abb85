// Typed queries of OpenCL objects, through CLHPP.
#pragma once

#include <string_view>

#include "runtime/base/opencl.hpp"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120

// CLHPP's inline functions depend on macros that the host app may set differently. A namespace of
// our own keeps the linker from mixing the two.
#define cl clrt_cl  // NOLINT(readability-identifier-naming)
#include <CL/opencl.hpp>
#undef cl

namespace clrt::detail {

namespace cl = ::clrt_cl;

/// A CLHPP wrapper that holds no reference. Its own retains and releases would fail in silence.
template <class Wrapper>
struct Unowned : Wrapper {
  explicit Unowned(typename Wrapper::cl_type native) : Wrapper(native, false) {}
  Unowned(const Unowned&) = delete;
  Unowned& operator=(const Unowned&) = delete;
  ~Unowned() { (*this)() = nullptr; }
};

template <auto Name, class Object>
auto query(const Object& object, std::string_view operation) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<Name>(&status);
  check(status, operation);
  return value;
}

/// An answer as the C API has it, where CLHPP would retain a handle.
template <class Answer, class Object>
Answer query_as(const Object& object, cl_uint name, std::string_view operation) {
  Answer answer{};
  check(object.getInfo(name, &answer), operation);
  return answer;
}

}  // namespace clrt::detail
