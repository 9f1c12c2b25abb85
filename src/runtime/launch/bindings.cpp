#include "runtime/launch/bindings.hpp"

#include "runtime/base/opencl.hpp"

namespace clrt::detail {

int Bindings::send(unsigned index, Identity identity, std::size_t bytes, const void* value) {
  const cl_int status = clSetKernelArg(kernel_, index, bytes, value);
  held_[index] = status == CL_SUCCESS ? identity : Identity{};
  return status;
}

}  // namespace clrt::detail
